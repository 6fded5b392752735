// For each of tasks $ids, the change that was last submitted, unless it has been merged since.
UNWIND $ids AS id
MATCH (t:MimirTask {project: $project, id: id}) USING INDEX SEEK t:MimirTask(project, id)
CALL (t) {
  MATCH (t)<-[:OF]-(a:MimirAttempt) WHERE a.outcome IN ['submitted', 'merged']
  RETURN a ORDER BY a.id DESC LIMIT 1
}
WITH id, a WHERE a.change IS NOT NULL
RETURN id, a.change AS change
