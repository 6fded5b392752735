// The entries that a worker's and QC's context share, and that are cut to $maxFiles and $maxDependencies.
  taskId: t.id,
  files: [f IN files[..$maxFiles] | f.path],
  dependencies: [d IN dependencies[..$maxDependencies] | d.id],
  errorContext: CASE WHEN $includeErrorContext AND t.errorContextSize IS NOT NULL
                     THEN t {.feedback, .issues, .requiredFixes} END,
