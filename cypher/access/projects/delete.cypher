// Deletes the project's own node.
MATCH (p:MimirProject {id: $project}) DETACH DELETE p
