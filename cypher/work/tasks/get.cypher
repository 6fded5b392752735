// The tasks with these $ids, as $view sees them.
UNWIND $ids AS id
MATCH (t:MimirTask {project: $project, id: id}) USING INDEX SEEK t:MimirTask(project, id)
// @include work/tasks/_task
RETURN task
