// The answers and accepted decisions that reach task $id, the latest task's first: those of the tasks above it,
// of whatever it waits for at any distance, and of their finished subtasks and its own.
MATCH (t:MimirTask {project: $project, id: $id})-[:SUBTASK_OF|DEPENDS_ON*0..]->(above:MimirTask)
WITH DISTINCT t, above
CALL (t, above) {
  RETURN above AS source
  UNION
  MATCH (above)<-[:SUBTASK_OF*]-(source:MimirTask {status: 'done'}) WHERE above = t OR above.status = 'done'
  RETURN source
}
WITH DISTINCT t, source
WHERE (source <> t AND source.answers IS NOT NULL) OR source.acceptedDecisions <> []
RETURN source.id AS id, CASE WHEN source <> t THEN source.answers END AS answers,
  coalesce(source.acceptedDecisions, []) AS decisions
ORDER BY source.position DESC LIMIT $limit
