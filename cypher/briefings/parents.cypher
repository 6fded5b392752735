// The nearest $limit tasks above task $id, as $view sees them.
MATCH up = (:MimirTask {project: $project, id: $id})-[:SUBTASK_OF*]->(t:MimirTask)
WITH t, length(up) AS distance ORDER BY distance LIMIT $limit
// @include work/tasks/_task
RETURN task ORDER BY distance
