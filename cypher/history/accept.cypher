// Marks as accepted the commits that the attempts in $rows made.
UNWIND $rows AS row
MATCH (a:MimirAttempt {project: $project, taskId: row.taskId, id: row.id})-[:MADE]->(c)
USING INDEX SEEK a:MimirAttempt(project, taskId, id)
SET c.accepted = true
