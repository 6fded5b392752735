// Task `t` as `task`, holding only what $view may see.
WITH *, t {
  .id, .title, .description, .requirements, .status, .stage, .priority, .workerRole, .shareCriteria,
  .allowEmpty, .answers,
  .maxRetries, .triesSpent, .reviewsLapsed, .attemptNumber, .position, .version,
  createdAt: toString(t.createdAt),
  updatedAt: toString(t.updatedAt),
  ready: coalesce(t.queue = 'work', false),
  holder: head([(t)<-[:OF]-(a:MimirAttempt) WHERE a.expiresAt IS NOT NULL | a.agent]),
  errorContext: CASE WHEN t.errorContextSize IS NOT NULL THEN t {.feedback, .issues, .requiredFixes} END,
  parent: head([(t)-[:SUBTASK_OF]->(parent:MimirTask) | parent.id]),
  dependencies: COLLECT { MATCH (t)-[r:DEPENDS_ON]->(d:MimirTask) RETURN d.id ORDER BY r.position },
  files: COLLECT { MATCH (t)-[r:TOUCHES]->(f:MimirFile) RETURN f.path ORDER BY r.position },
  notes: COLLECT {
    MATCH (t)-[:INFORMED_BY]->(n:MimirNote) WHERE $view = 'PM' OR $view IN n.sharedWith
    RETURN n.id ORDER BY n.position
  },
  subgraphs: COLLECT {
    MATCH (t)-[:INFORMED_BY]->(s:MimirSubgraph) WHERE $view = 'PM' RETURN s.id ORDER BY s.position
  },
  originalRequirements: CASE WHEN $view <> 'WORKER' THEN t.originalRequirements END,
  verificationCriteria: CASE WHEN $view <> 'WORKER' OR t.shareCriteria THEN t.verificationCriteria END,
  workerOutput: CASE WHEN $view <> 'WORKER' OR t.status = 'done' THEN t.workerOutput END,
  qcRole: CASE WHEN $view <> 'WORKER' THEN t.qcRole END,
  question: CASE WHEN $view = 'PM' THEN t.question END,
  remarks: CASE WHEN $view = 'PM' THEN t.remarks END,
  metadata: CASE WHEN $view = 'PM' THEN t.metadata END
} AS task
