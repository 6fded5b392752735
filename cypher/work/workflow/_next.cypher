// Leases the first suitable task in the queue for $stage. Only the project's lock makes this safe.
MATCH (t:MimirTask {project: $project, queue: $stage}) USING INDEX SEEK t:MimirTask(project, queue, rank)
WHERE t.rank IS NOT NULL
WITH t ORDER BY t.project, t.queue, t.rank
// @include work/workflow/_suitable
WITH t LIMIT 1
// @include work/workflow/_lease
