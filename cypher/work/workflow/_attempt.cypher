// Attempt `a` as `attempt`.
WITH *, a {
  .id, .taskId, .stage, .attemptNumber, .agent, .outcome, .output, .change, .verdict, .reason, .commit,
  startedAt: toString(a.startedAt), endedAt: toString(a.endedAt)
} AS attempt
