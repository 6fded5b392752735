// Deletes the context preset $name, and gives the paths that it showed.
MATCH (p:MimirPreset {project: $project, id: $name})
WITH p, [(p)-[:SHOWS]->(f:MimirFile) | f.path] AS paths
DETACH DELETE p
RETURN paths
