// Makes the files in $rows that do not exist, and keeps the project's total of paths. With $keep they last.
UNWIND $rows AS row
OPTIONAL MATCH (known:MimirFile {project: $project, path: row.path}) USING INDEX SEEK known:MimirFile(project, path)
FOREACH (_ IN CASE WHEN $keep THEN [1] ELSE [] END | SET known.kept = true)
WITH row WHERE known IS NULL
CREATE (f:MimirFile {project: $project, kept: $keep}) SET f += row
WITH count(f) AS added, sum(row.idSize[0]) AS bytes, sum(row.idSize[1]) AS tokens
MATCH (p:MimirProject {id: $project})
// A SET that reads `p` would lock it anew, and deadlock with a write that is waiting for the project.
WITH p, added, [p.pathCount + added, p.pathBytes + bytes, p.pathTokens + tokens] AS total
SET p.pathCount = total[0], p.pathBytes = total[1], p.pathTokens = total[2]
RETURN added
