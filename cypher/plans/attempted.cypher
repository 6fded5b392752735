// The ids of the tasks that have an attempt.
MATCH (t:MimirTask {project: $project}) USING INDEX SEEK t:MimirTask(project, id)
WHERE t.id IS NOT NULL AND EXISTS { MATCH (t)<-[:OF]-(:MimirAttempt) }
RETURN t.id AS id ORDER BY t.position
