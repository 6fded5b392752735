// Gives the file at $path the new $properties, its links intact, and keeps the project's total of paths.
MATCH (f:MimirFile {project: $project, path: $path}), (p:MimirProject {id: $project})
// A SET that reads `p` would lock it anew, and deadlock with a write that is waiting for the project.
WITH p, f, p.pathBytes - f.idSize[0] AS bytes, p.pathTokens - f.idSize[1] AS tokens
SET p.pathBytes = bytes + $properties.idSize[0], p.pathTokens = tokens + $properties.idSize[1]
SET f += $properties
