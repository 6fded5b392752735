// Leases task `t` to $actor for $seconds under $token, from `now`.
WITH t, datetime({epochMillis: datetime.realtime().epochMillis, timezone: 'Z'}) AS now
SET t.lastAttempt = t.lastAttempt + 1, t.queue = null, t.version = t.version + 1, t.updatedAt = now,
    t.status = CASE $stage WHEN 'work' THEN 'in_progress' ELSE t.status END
CREATE (t)<-[:OF]-(a:MimirAttempt {
  project: $project, taskId: t.id, id: t.lastAttempt, stage: $stage, attemptNumber: t.attemptNumber,
  revision: t.textRevision, agent: $actor, key: $key, outcome: 'running', startedAt: now,
  token: $token, agentToken: $agentToken, agentKey: $agentKey,
  leaseSeconds: $seconds, expiresAt: now + duration({seconds: $seconds})
})
FOREACH (f IN [(t)-[:TOUCHES]->(touched:MimirFile) WHERE $stage = 'work' | touched] | CREATE (t)-[:HOLDS]->(f))
RETURN a {.taskId, .token, .stage, .attemptNumber, attempt: a.id, title: t.title, expiresAt: toString(a.expiresAt)} AS lease,
       now
