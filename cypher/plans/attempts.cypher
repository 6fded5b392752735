// Every attempt in the project.
MATCH (t:MimirTask {project: $project})<-[:OF]-(a:MimirAttempt) USING INDEX SEEK t:MimirTask(project, id)
WHERE t.id IS NOT NULL
WITH a ORDER BY t.position, a.id
// @include work/workflow/_attempt
RETURN attempt
