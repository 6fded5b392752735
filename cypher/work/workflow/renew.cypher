// Extends the lease of attempt $attempt at task $id by its own length.
MATCH (t:MimirTask {project: $project, id: $id})<-[:OF]-(a:MimirAttempt {id: $attempt})
SET a.expiresAt = $now + duration({seconds: a.leaseSeconds})
RETURN a {.taskId, .stage, .attemptNumber, attempt: a.id, title: t.title, expiresAt: toString(a.expiresAt)} AS lease
