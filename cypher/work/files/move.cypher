// Gives the file at $path the new $properties, its links intact, and keeps the project's total of paths.
MATCH (f:MimirFile {project: $project, path: $path}), (p:MimirProject {id: $project})
SET p.pathBytes = p.pathBytes - f.idSize[0] + $properties.idSize[0],
    p.pathTokens = p.pathTokens - f.idSize[1] + $properties.idSize[1]
SET f += $properties
