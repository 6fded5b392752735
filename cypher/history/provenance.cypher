// The task behind commit $commit, with its verdicts and up to $limit notes, as far as $view may see them.
// $commit may be the start of a hash. A commit that is not stored goes by the task $taskId that its trailer names.
OPTIONAL MATCH (c:MimirCommit {project: $project}) USING INDEX SEEK c:MimirCommit(project, id)
WHERE c.id STARTS WITH $commit AND (c.id = $commit OR size($commit) >= 7)
WITH c ORDER BY c.id LIMIT 1
WITH c WHERE $view <> 'WORKER' OR coalesce(c.accepted, true)
MATCH (t:MimirTask {project: $project, id: CASE WHEN c IS NULL THEN $taskId ELSE c.taskId END})
USING INDEX SEEK t:MimirTask(project, id)
RETURN t.id AS taskId, t.title AS title, t.description AS description, t.requirements AS requirements,
  COLLECT {
    MATCH (t)<-[:OF]-(a:MimirAttempt) WHERE a.verdict IS NOT NULL
    RETURN CASE WHEN $view <> 'WORKER' OR a.outcome = 'rejected' THEN a.verdict ELSE '{"passed":true}' END
    ORDER BY a.id
  } AS verdicts,
  COLLECT {
    MATCH path = (t)-[:SUBTASK_OF*0..]->()-[:INFORMED_BY]->()-[:INCLUDES*0..1]->(n:MimirNote)
    WHERE $view = 'PM' OR ($view IN n.sharedWith AND none(step IN nodes(path) WHERE step:MimirSubgraph))
    WITH n, min(length(path)) AS distance
    RETURN n {.id, .kind, .title, excerpt: left(n.text, 400)} ORDER BY distance, n.position LIMIT $limit
  } AS notes
