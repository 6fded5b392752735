// Gives task $id an attempt for a revert that was made outside Mimir.
MATCH (t:MimirTask {project: $project, id: $id}) USING INDEX SEEK t:MimirTask(project, id)
SET t.lastAttempt = t.lastAttempt + 1
CREATE (t)<-[:OF]-(:MimirAttempt {
  project: $project, taskId: t.id, id: t.lastAttempt, stage: 'revert', attemptNumber: t.attemptNumber,
  revision: t.textRevision, agent: $actor, outcome: 'reverted', startedAt: $now, endedAt: $now, reason: $reason
})
