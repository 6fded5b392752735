// The latest $limit rejections of task $id, and of other work in the files at $paths, those that share most first.
// Of a verdict, Python takes only what became the task's errorContext.
MATCH (t:MimirTask {project: $project, id: $id})
CALL (t) {
  MATCH (t)<-[:OF]-(a:MimirAttempt {outcome: 'rejected'})
  RETURN t AS other, a, null AS path
  UNION
  UNWIND $paths AS path
  MATCH (f:MimirFile {project: $project, path: path}) USING INDEX SEEK f:MimirFile(project, path)
  MATCH (f)<-[:TOUCHES]-(other:MimirTask)<-[:OF]-(a:MimirAttempt {outcome: 'rejected'}) WHERE other <> t
  RETURN other, a, path
  UNION
  UNWIND $paths AS path
  MATCH (f:MimirFile {project: $project, path: path}) USING INDEX SEEK f:MimirFile(project, path)
  MATCH (f)<-[:CHANGED]-()<-[:MADE]-(submission)-[:OF]->(other)<-[:OF]-(a:MimirAttempt {outcome: 'rejected'})
  WHERE other <> t AND a.attemptNumber = submission.attemptNumber AND a.id > submission.id
  RETURN other, a, path
}
WITH t, other, a, path ORDER BY path
WITH t, other, a, collect(path) AS files WHERE a.verdict IS NOT NULL
RETURN other.id AS taskId, other.title AS title, files, a.verdict AS verdict
ORDER BY other = t DESC, size(files) DESC, a.endedAt DESC LIMIT $limit
