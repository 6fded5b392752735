// The attempts or commits that the Lucene $query matches, best first: $limit hits, after the first $skip.
// `audience` keeps from a worker the attempts that it may not see. A commit can be accepted later, so is checked here.
CALL db.index.fulltext.queryNodes('mimir_history', $query) YIELD node AS n
WHERE n.project = $project AND ($view <> 'WORKER' OR coalesce(n.accepted, true))
WITH n SKIP $skip LIMIT $limit
RETURN n {
  .id, .taskId, .message, .outcome, .attemptNumber, .verdict, .reason, output: left(n.output, 1000),
  title: head([(n)-[:OF]->(t:MimirTask) | t.title])
} AS hit
