// The latest $limit merges that stand, newest first: of task $id, or with none of every done task.
CALL () {
  MATCH (t:MimirTask {project: $project, id: $id}) USING INDEX SEEK t:MimirTask(project, id)
  RETURN t
  UNION
  MATCH (t:MimirTask {project: $project, status: 'done'}) USING INDEX SEEK t:MimirTask(project, status)
  WHERE $id IS NULL
  RETURN t
}
// @include work/workflow/_merges
WITH t, merge, work ORDER BY merge.endedAt DESC, merge.id DESC LIMIT $limit
// The diff comes last in a change, and is of no use here.
RETURN t.id AS taskId, merge.commit AS commit, left(work.change, 1000) AS start,
  EXISTS { (t)-[:SUBTASK_OF*0..]->()<-[:DEPENDS_ON]-(:MimirTask {status: 'pending'}) }
    OR EXISTS { (t)-[:SUBTASK_OF]->(:MimirTask {status: 'pending'}) } AS isAwaited
