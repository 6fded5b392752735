// The tasks, done or under way, that waited for one of $ids, at any distance, by the rules in work/workflow/requeue.
// A parent waits for its subtasks, but one subtask does not wait for another.
UNWIND $ids AS id
MATCH (start:MimirTask {project: $project, id: id}) USING INDEX SEEK start:MimirTask(project, id)
WITH collect(start) AS starts
WITH starts, reduce(walk = {last: starts, seen: starts}, _ IN range(1, $most) |
  CASE WHEN walk.last = [] THEN walk ELSE head([found IN [COLLECT {
    UNWIND walk.last AS s
    CALL (s) {
      MATCH (s)-[:SUBTASK_OF]->(t:MimirTask) RETURN t
      UNION
      MATCH (s)<-[:DEPENDS_ON]-()<-[:SUBTASK_OF*0..]-(t:MimirTask) RETURN t
    }
    WITH DISTINCT t WHERE (t.lastAttempt > 0 OR t.status = 'done') AND NOT t IN walk.seen
    RETURN t
  }] | {last: found, seen: walk.seen + found}]) END
).seen AS reached
UNWIND reached[size(starts)..] AS t
WITH t WHERE t.status IN ['done', 'in_progress', 'in_review']
RETURN t.id AS id ORDER BY t.position
