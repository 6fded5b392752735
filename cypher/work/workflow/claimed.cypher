// The lease that request $receipt was given, as it was then.
MATCH (r:MimirReceipt {project: $project, id: $receipt})
MATCH (t:MimirTask {project: $project, id: r.taskId}) USING INDEX SEEK t:MimirTask(project, id)
MATCH (t)<-[:OF]-(a:MimirAttempt {id: r.attempt})
WITH t, a, a.startedAt + duration({seconds: a.leaseSeconds}) AS expiresAt
RETURN a {.taskId, .token, .stage, .attemptNumber, attempt: a.id, title: t.title, expiresAt: toString(expiresAt)} AS lease
