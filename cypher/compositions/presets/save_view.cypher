// Makes or replaces the view preset that has these $properties.
MERGE (p:MimirViewPreset {project: $project, id: $properties.id})
SET p += $properties
