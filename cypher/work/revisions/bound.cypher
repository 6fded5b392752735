// The tasks that a rule may bind: by being `below` one of $tasks or one that rule $id informs, or by their `paths`.
// With $everywhere, all of them. With $started, only those that have been started.
CALL () {
  UNWIND $tasks AS id
  MATCH (above:MimirTask {project: $project, id: id}) USING INDEX SEEK above:MimirTask(project, id)
  RETURN above
  UNION
  MATCH (:MimirNote {project: $project, id: $id})<-[:INFORMED_BY]-(above:MimirTask)
  RETURN above
}
MATCH (above)<-[:SUBTASK_OF|DEPENDS_ON*0..]-(t:MimirTask)
WITH DISTINCT t WHERE NOT $started OR t.lastAttempt > 0 OR t.status = 'done'
RETURN t.id AS id, true AS below, [] AS paths
UNION ALL
MATCH (t:MimirTask {project: $project}) USING INDEX SEEK t:MimirTask(project, status)
WHERE t.status IS NOT NULL AND ($everywhere OR $byPath) AND (NOT $started OR t.lastAttempt > 0 OR t.status = 'done')
RETURN t.id AS id, $everywhere AS below, COLLECT {
  MATCH (t)-[:TOUCHES]->(f:MimirFile) WHERE $byPath RETURN f.path AS path
  UNION
  MATCH (t)<-[:OF]-()-[:MADE]->(c:MimirCommit) WHERE $byPath
  UNWIND c.paths AS path
  RETURN path
} AS paths
