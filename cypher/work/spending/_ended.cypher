// Attempt `a` as `attempt`, without its output and its diff.
WITH *, a {
  .id, .taskId, .stage, .attemptNumber, .agent, .outcome, .verdict, .run, reason: left(a.reason, 4000),
  startedAt: toString(a.startedAt), endedAt: toString(a.endedAt)
} AS attempt
