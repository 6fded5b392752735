// Sets $properties on the project's whitelist.
MERGE (w:MimirWhitelist {project: $project, id: $project})
SET w += $properties
