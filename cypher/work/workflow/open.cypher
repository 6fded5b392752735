// Every open task, in the order of claiming, with the tasks that it waits for by the rules in work/workflow/requeue.
MATCH (t:MimirTask {project: $project}) USING INDEX SEEK t:MimirTask(project, status)
WHERE t.status IN ['pending', 'in_progress', 'in_review', 'needs_pm', 'deferred', 'proposed']
WITH t, coalesce(t.queue = 'work', false) AS ready, t.status IN ['in_progress', 'in_review'] AS underWay
// One that is set aside counts only while it holds up one that is not.
WHERE NOT t.status IN ['deferred', 'proposed'] OR EXISTS {
  MATCH (t)<-[link:DEPENDS_ON|SUBTASK_OF]-(other) WHERE type(link) = 'DEPENDS_ON' AND other.status = 'pending'
} OR (t.status = 'deferred' AND EXISTS { (t)-[:SUBTASK_OF]->({status: 'pending'}) })
WITH t, ready, underWay ORDER BY t.rank
RETURN collect([
  t.id,
  COLLECT {
    MATCH (t)-[:SUBTASK_OF*0..]->()-[:DEPENDS_ON]->(d:MimirTask) RETURN d.id AS id
    UNION
    MATCH (t)<-[:SUBTASK_OF]-(s:MimirTask) WHERE s.status <> 'proposed' RETURN s.id AS id
  },
  ready,
  underWay,
  [(t)-[:TOUCHES]->(f:MimirFile) WHERE ready OR underWay | f.path]
]) AS tasks
