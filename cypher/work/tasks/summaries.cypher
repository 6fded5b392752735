// A summary of every task, in one row. With $around, only of those tasks and of the ones that may wait for them.
CALL () {
  MATCH (t:MimirTask {project: $project}) USING INDEX SEEK t:MimirTask(project, position)
  WHERE t.position > 0 AND $around IS NULL
  RETURN t
  UNION
  UNWIND $around AS id
  MATCH (changed:MimirTask {project: $project, id: id}) USING INDEX SEEK changed:MimirTask(project, id)
  CALL (changed) {
    MATCH (changed)-[:SUBTASK_OF]->(t:MimirTask) RETURN t
    UNION ALL
    MATCH (changed)<-[:DEPENDS_ON*0..1]-()<-[:SUBTASK_OF*0..]-(t:MimirTask) RETURN t
  }
  RETURN t
}
WITH t ORDER BY t.position
WITH t, CASE WHEN t.status IN ['in_progress', 'in_review'] THEN
  head([(t)<-[:OF]-(a:MimirAttempt) WHERE a.expiresAt IS NOT NULL | a])
END AS lease
RETURN collect(t {
  .id, .title, .status, .stage, .priority, .triesSpent,
  updatedAt: toString(t.updatedAt),
  ready: coalesce(t.queue = 'work', false),
  holder: lease.agent,
  leaseExpiresAt: toString(lease.expiresAt),
  parent: head([(t)-[:SUBTASK_OF]->(parent) | parent.id]),
  dependencies: [(t)-[:DEPENDS_ON]->(needed) | needed.id]
}) AS summaries
