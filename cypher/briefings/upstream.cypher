// The accepted output and commits of what task $id waited for: its dependencies, its subtasks, and its parents' dependencies.
MATCH (t:MimirTask {project: $project, id: $id})
CALL (t) {
  MATCH up = (t)-[:SUBTASK_OF*0..]->()-[r:DEPENDS_ON]->(done:MimirTask {status: 'done'})
  RETURN done, [length(up), r.position] AS place
  UNION ALL
  MATCH (t)<-[:SUBTASK_OF]-(done:MimirTask {status: 'done'})
  RETURN done, [0, done.position] AS place
}
WITH done, min(place) AS place
WITH done, place, COLLECT {
  MATCH (c:MimirCommit {project: $project, taskId: done.id}) USING INDEX SEEK c:MimirCommit(project, taskId)
  WHERE c.accepted AND c.paths <> [] AND NOT EXISTS {
    MATCH (c)<-[:MADE]-(work)-[:OF]->(done)<-[:OF]-(revert {outcome: 'reverted'}) WHERE revert.id > work.id
  }
  RETURN c {paths: c.paths[..$most], signatures: coalesce(c.signatures, [])[..$most]} ORDER BY c.at
} AS commits
WHERE done.workerOutput <> '' OR commits <> []
RETURN done.id AS id, done.title AS title, done.workerOutput AS output, commits ORDER BY place, done.position
