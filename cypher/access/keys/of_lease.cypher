// The key with this $digest that a live lease gives its command: the claimer's, narrowed to one role and one task.
// The admin's key is not stored, so `k` may be null.
MATCH (a:MimirAttempt) USING INDEX SEEK a:MimirAttempt(expiresAt)
WHERE a.expiresAt > datetime() AND a.agentKey = $digest
OPTIONAL MATCH (k:MimirKey {id: a.key})
// @include access/keys/_key
RETURN {
  id: a.key, name: a.agent, identity: coalesce(key.identity, a.agent), project: a.project, taskId: a.taskId,
  role: CASE a.stage WHEN 'work' THEN 'worker' ELSE 'qc' END,
  expiresAt: toString(a.expiresAt), revokedAt: key.revokedAt
} AS key, coalesce(k.expiresAt <= datetime(), false) AS expired
