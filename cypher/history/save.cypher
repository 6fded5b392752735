// Stores the commits in $rows. With $head they are those of a submission, which has now been read.
// Otherwise they are in the repository's history, and so accepted.
OPTIONAL MATCH (head:MimirCommit {project: $project, id: coalesce($head, '')})
SET head.unreadFrom = null
WITH head, [(head)<-[:MADE]-(a) | a] AS attempts
UNWIND $rows AS row
MERGE (c:MimirCommit {project: $project, id: row.id})
// A scan of the history reads no symbols, and `paths` may have gained later names.
WITH c, row, head, attempts, $head IS NULL AND c.message IS NOT NULL AS known,
     coalesce(head.taskId, c.taskId, row.taskId) AS taskId,
     $head IS NULL OR coalesce(head.accepted, false) OR coalesce(c.accepted, false) AS accepted
SET c += CASE WHEN known THEN {} ELSE row END, c.taskId = taskId, c.accepted = accepted
FOREACH (a IN attempts | MERGE (a)-[:MADE]->(c))
WITH c, c.paths AS paths
CALL (c) { MATCH (c)-[old:CHANGED]->() DELETE old }
// @include history/_link
