// The attempt at task $id that $token belongs to, whether its lease is live, and whether that is its own token.
MATCH (:MimirTask {project: $project, id: $id})<-[:OF]-(a:MimirAttempt) WHERE $token IN [a.token, a.agentToken]
// @include work/workflow/_attempt
RETURN attempt, coalesce(a.expiresAt > $now, false) AS live, a.token = $token AS own
