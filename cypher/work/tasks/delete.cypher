// Deletes tasks $ids with their attempts. Gives the tasks that waited for each, and the paths that it touched or showed.
UNWIND $ids AS id
MATCH (t:MimirTask {project: $project, id: id}) USING INDEX SEEK t:MimirTask(project, id)
WITH t,
     [(t)<-[:DEPENDS_ON]-(other:MimirTask) | other.id] + [(t)-[:SUBTASK_OF]->(p:MimirTask) | p.id] AS waiting,
     [(t)-[:TOUCHES|SHOWS]->(f:MimirFile) | f.path] AS paths
CALL (t) { MATCH (t)<-[:OF]-(a:MimirAttempt) DETACH DELETE a }
// Its accepted commits stay in the history, but must not pass for those of a later task with the same id.
CALL (t) {
  MATCH (c:MimirCommit {project: $project, taskId: t.id}) USING INDEX SEEK c:MimirCommit(project, taskId)
  SET c.taskId = null, c.unreadFrom = null
  WITH c WHERE NOT c.accepted
  DETACH DELETE c
}
DETACH DELETE t
RETURN waiting, paths
