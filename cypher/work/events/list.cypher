// [number, event] for the $window numbers after $after, and the number of the latest event. An event is null
// unless it is of task $taskId, or that is null. Only the PM sees those that are not about tasks.
MATCH (p:MimirProject {id: $project})
RETURN p.lastEvent AS latest, COLLECT {
  MATCH (e:MimirEvent {project: $project}) WHERE $after < e.id <= $after + $window
  RETURN [e.id, CASE
    WHEN ($taskId IS NULL OR e.taskId = $taskId) AND ($view = 'PM' OR e.kind STARTS WITH 'task_')
    THEN e {.id, .kind, .actor, .taskId, .subject, .attempt, .fromStatus, .toStatus, at: toString(e.at)}
  END]
} AS events
