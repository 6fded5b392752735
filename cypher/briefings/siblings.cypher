// The other subtasks of the parent of task $id that are part of the plan: the $limit nearest to it, and their count.
MATCH (t:MimirTask {project: $project, id: $id})-[:SUBTASK_OF]->()<-[:SUBTASK_OF]-(s:MimirTask)
WHERE NOT s.status IN ['cancelled', 'proposed']
WITH s ORDER BY abs(s.position - t.position), s.position
WITH collect(s) AS siblings
RETURN size(siblings) AS count, COLLECT {
  UNWIND siblings[..$limit] AS s
  RETURN [s.id, s.title] ORDER BY s.position
} AS nearest
