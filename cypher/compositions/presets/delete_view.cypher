// Deletes the view preset $name, and counts it.
MATCH (p:MimirViewPreset {project: $project, id: $name})
DELETE p
RETURN count(*) AS deleted
