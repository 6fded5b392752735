// Task `t` as `task`, holding only what $view may see.
WITH *, t {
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
  // A worker also sees criteria that the PM shares, and output that was accepted.
  verificationCriteria: CASE WHEN $view <> 'WORKER' OR t.shareCriteria THEN t.verificationCriteria END,
  workerOutput: CASE WHEN $view <> 'WORKER' OR t.status = 'done' THEN t.workerOutput END,
  // @fields TASK except createdAt updatedAt verificationCriteria workerOutput
} AS task
