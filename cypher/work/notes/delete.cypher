// Deletes note $id.
MATCH (n:MimirNote {project: $project, id: $id}) DETACH DELETE n
