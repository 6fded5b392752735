// Ends the live lease, if any, on each of tasks $ids, and gives its attempt these $properties.
UNWIND $ids AS id
MATCH (t:MimirTask {project: $project, id: id}) USING INDEX SEEK t:MimirTask(project, id)
MATCH (t)<-[:OF]-(a:MimirAttempt) WHERE a.expiresAt IS NOT NULL
SET a += $properties, a.endedAt = $now, a.expiresAt = null, a.steps = null
