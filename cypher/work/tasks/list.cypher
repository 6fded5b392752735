// Up to $limit tasks after position $after that meet $filter, oldest first.
MATCH (t:MimirTask {project: $project}) USING INDEX SEEK t:MimirTask(project, position)
WHERE t.position > $after
  AND ($filter.status IS NULL OR t.status = $filter.status)
  AND ($filter.priority IS NULL OR t.priority = $filter.priority)
  AND ($filter.workerRole IS NULL OR t.workerRole = $filter.workerRole)
  AND ($filter.parent IS NULL OR $filter.parent IN [(t)-[:SUBTASK_OF]->(p:MimirTask) | p.id])
  AND ($filter.file IS NULL OR $filter.file IN [(t)-[:TOUCHES]->(f:MimirFile) | f.path] OR EXISTS {
    // It changed the file in a commit that was accepted, or in the last try of work that is still open.
    MATCH (c:MimirCommit {project: $project, taskId: t.id}) USING INDEX SEEK c:MimirCommit(project, taskId)
    WHERE $filter.file IN c.paths AND (c.accepted OR (
      $view <> 'WORKER' AND NOT t.status IN ['done', 'cancelled'] AND EXISTS {
        MATCH (c)<-[:MADE]-(a) WHERE NOT EXISTS { MATCH (t)<-[:OF]-(later {outcome: 'submitted'}) WHERE later.id > a.id }
      }
    ))
  })
WITH t ORDER BY t.project, t.position LIMIT $limit
// @include work/tasks/_task
RETURN task
