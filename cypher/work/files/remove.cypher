// Deletes the files at $paths, and keeps the project's total of paths.
// With $unusedOnly, a file stays if it was added by hand or has any link. A commit's is none: it keeps the path itself.
UNWIND $paths AS path
MATCH (f:MimirFile {project: $project, path: path}) USING INDEX SEEK f:MimirFile(project, path)
WHERE NOT $unusedOnly OR NOT (f.kept OR EXISTS { (f)-[:!CHANGED]-() })
WITH f, f.idSize AS size
DETACH DELETE f
WITH count(*) AS removed, sum(size[0]) AS bytes, sum(size[1]) AS tokens
MATCH (p:MimirProject {id: $project})
// A SET that reads `p` would lock it anew, and deadlock with a write that is waiting for the project.
WITH p, removed, [p.pathCount - removed, p.pathBytes - bytes, p.pathTokens - tokens] AS total
SET p.pathCount = total[0], p.pathBytes = total[1], p.pathTokens = total[2]
RETURN removed
