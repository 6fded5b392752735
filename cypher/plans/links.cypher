// The title, standing, parent and dependencies of every task.
MATCH (t:MimirTask {project: $project}) WHERE t.id IS NOT NULL
RETURN t.id AS id, t.title AS title, t.status AS status, t.lastAttempt > 0 AS isWorked,
       head([(t)-[:SUBTASK_OF]->(parent:MimirTask) | parent.id]) AS parent,
       [(t)-[:DEPENDS_ON]->(d:MimirTask) | d.id] AS dependencies
