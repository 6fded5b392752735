// Gives each attempt in $rows its search terms, and links it to the commit that it made, if any.
UNWIND $rows AS row
MATCH (a:MimirAttempt {project: $project, taskId: row.taskId, id: row.id})
USING INDEX SEEK a:MimirAttempt(project, taskId, id)
SET a += row.search
WITH a, row WHERE row.commit IS NOT NULL
MERGE (c:MimirCommit {project: $project, id: row.commit.id})
ON CREATE SET c += row.commit
SET c.taskId = a.taskId, c.unreadFrom = row.commit.unreadFrom
MERGE (a)-[:MADE]->(c)
WITH c, c.paths AS paths
// @include history/_link
