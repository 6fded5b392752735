// Sets the project's $properties.
MATCH (p:MimirProject {id: $project}) SET p += $properties
