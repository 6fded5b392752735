// Stores the $event of a new `lease`, and a $receipt by which a repeat of the request finds it.
// With no lease, it says whether one has run out, which may be holding the task back.
// A SET that reads `p` would lock it anew, and deadlock with a write that is waiting for the project.
WITH p, lease, now, p.lastEvent + 1 AS number
FOREACH (_ IN CASE WHEN lease IS NULL THEN [] ELSE [1] END |
  SET p.lastEvent = number
  CREATE (:MimirEvent {
    project: $project, id: number, kind: $event.kind, actor: $actor, at: now, taskId: lease.taskId,
    attempt: lease.attempt, fromStatus: $event.fromStatus, toStatus: $event.toStatus
  })
  FOREACH (id IN [it IN [$receipt] WHERE it IS NOT NULL] |
    CREATE (:MimirReceipt {project: $project, id: id, at: now, taskId: lease.taskId, attempt: lease.attempt})))
RETURN lease, CASE WHEN lease IS NULL THEN EXISTS {
  MATCH (old:MimirAttempt) USING INDEX SEEK old:MimirAttempt(expiresAt)
  WHERE old.expiresAt <= datetime.statement() AND old.project = $project
} END AS hasLapses
