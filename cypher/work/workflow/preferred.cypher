// The $limit tasks that a worker in the role $role should take first, of the next $candidates that it can claim.
// Within a priority: those that share no file with work in hand, then those that the most tasks wait for.
MATCH (p:MimirProject {id: $project})
MATCH (t:MimirTask {project: $project, queue: 'work'}) USING INDEX SEEK t:MimirTask(project, queue, rank)
WHERE t.rank IS NOT NULL AND coalesce(t.workerRole = $role, true)
WITH p, t ORDER BY t.project, t.queue, t.rank
WITH p, t, EXISTS { (t)-[:TOUCHES]->(:MimirFile)<-[:HOLDS]-() } AS collides
WHERE NOT collides OR p.allowFileOverlap
WITH t, collides LIMIT $candidates
WITH t, collides, COUNT {
  MATCH (t)-[:SUBTASK_OF*0..]->()<-[:DEPENDS_ON]-(next)
  MATCH (next)<-[:DEPENDS_ON|SUBTASK_OF*0..]-(waiting)
  WITH DISTINCT waiting LIMIT $candidates
  WITH waiting WHERE NOT waiting.status IN ['done', 'cancelled']
  RETURN waiting
} AS unblocks
RETURN t.id AS id ORDER BY t.rank / 4294967296, collides, unblocks DESC, t.rank LIMIT $limit
