// Attempt `a` as `attempt`.
WITH *, a {
  .id, .taskId, .stage, .attemptNumber, .revision, .agent, .outcome, .output, .decisions, .change, .verdict, .reason, .commit,
  startedAt: toString(a.startedAt), endedAt: toString(a.endedAt)
} AS attempt
