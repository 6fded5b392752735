// The same, of the notes that inform task $taskId or a task above it.
MATCH (:MimirTask {project: $project, id: $taskId})-[:SUBTASK_OF*0..]->()-[:INFORMED_BY]->(n:MimirNote)
WHERE n.position > $after AND ($kind IS NULL OR n.kind = $kind)
WITH DISTINCT n ORDER BY n.position
// @include work/notes/_note
RETURN note LIMIT $limit
