// Works out again what can be claimed, for tasks $ids and, if $around, for every task that may wait for them.
// A pending task is ready when no dependency of it or of a task above it is open, no task above it is set aside,
// and no subtask is open. Storing that lets a claim read one index entry, however long the queue is.
UNWIND $ids AS id
MATCH (changed:MimirTask {project: $project, id: id}) USING INDEX SEEK changed:MimirTask(project, id)
CALL (changed) {
  RETURN changed AS t
  UNION ALL
  MATCH (changed)-[:SUBTASK_OF]->(t:MimirTask) WHERE $around RETURN t
  UNION ALL
  WITH changed WHERE $around
  MATCH (changed)<-[:DEPENDS_ON*0..1]-()<-[:SUBTASK_OF*0..]-(t:MimirTask) RETURN t
}
WITH DISTINCT t
WITH t, CASE t.status
  WHEN 'pending' THEN CASE WHEN
    NOT EXISTS {
      MATCH (t)-[:SUBTASK_OF*0..]->()-[:DEPENDS_ON]->(d:MimirTask) WHERE NOT d.status IN ['done', 'cancelled']
    } AND NOT EXISTS {
      MATCH (t)-[:SUBTASK_OF*]->(above:MimirTask) WHERE above.status IN ['deferred', 'cancelled', 'proposed']
    } AND NOT EXISTS {
      MATCH (t)<-[:SUBTASK_OF]-(s:MimirTask) WHERE NOT s.status IN ['done', 'cancelled', 'proposed']
    } THEN 'work' END
  WHEN 'in_review' THEN CASE WHEN
    NOT EXISTS { MATCH (t)<-[:OF]-(a:MimirAttempt) WHERE a.expiresAt IS NOT NULL } THEN t.stage END
END AS queue
WHERE coalesce(t.queue, '') <> coalesce(queue, '')
SET t.queue = queue
