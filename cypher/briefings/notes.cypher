// The notes that inform task $id or a task above it, and that $view may see: its own first.
MATCH up = (:MimirTask {project: $project, id: $id})-[:SUBTASK_OF*0..]->()-[:INFORMED_BY]->(n:MimirNote)
WHERE n.kind <> 'rule'
WITH n, min(length(up)) AS distance
// @include work/notes/_note
RETURN note {.id, .title, .text} AS source ORDER BY distance, n.position
