// Up to $limit tasks after rank $after in the queue for $stage that suit $role, in the order of claiming.
MATCH (t:MimirTask {project: $project, queue: $stage}) USING INDEX SEEK t:MimirTask(project, queue, rank)
WHERE t.rank > $after AND coalesce(CASE $stage WHEN 'work' THEN t.workerRole ELSE t.qcRole END = $role, true)
WITH t ORDER BY t.project, t.queue, t.rank LIMIT $limit
// @include work/tasks/_task
RETURN task
