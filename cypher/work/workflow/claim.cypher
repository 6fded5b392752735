// Leases task $id, if it is suitable and in the queue for $stage. Only the project's lock makes this safe.
MATCH (t:MimirTask {project: $project, id: $id}) USING INDEX SEEK t:MimirTask(project, id)
WHERE t.queue = $stage
// @include work/workflow/_suitable
// @include work/workflow/_lease
