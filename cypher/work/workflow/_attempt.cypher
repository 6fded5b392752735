// Attempt `a` as `attempt`.
WITH *, a {
  .id, .taskId, .stage, .attemptNumber, .revision, .agent, .outcome, .output, .decisions, .change, .verdict, .reason, .commit, .run,
  startedAt: toString(a.startedAt), endedAt: toString(a.endedAt)
} AS attempt
