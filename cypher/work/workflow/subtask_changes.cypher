// The merged changes of the tasks below task $id, oldest first.
MATCH (:MimirTask {project: $project, id: $id})<-[:SUBTASK_OF*]-(t:MimirTask)
// @include work/workflow/_merges
RETURN work.change AS change ORDER BY merge.endedAt LIMIT $limit
