// The tasks that task $id waits for, by the rules in work/workflow/requeue and workflow/_suitable.
MATCH (t:MimirTask {project: $project, id: $id}), (p:MimirProject {id: $project})
CALL (t, p) {
  MATCH (t)-[:SUBTASK_OF*0..]->(via)-[:DEPENDS_ON]->(other:MimirTask) WHERE NOT other.status IN ['done', 'cancelled']
  RETURN 'dependency' AS kind, other, via.id AS via
  UNION
  MATCH (t)-[:SUBTASK_OF*]->(other:MimirTask) WHERE other.status IN ['deferred', 'cancelled', 'proposed']
  RETURN 'parent' AS kind, other, null AS via
  UNION
  MATCH (t)<-[:SUBTASK_OF]-(other:MimirTask) WHERE NOT other.status IN ['done', 'cancelled', 'proposed']
  RETURN 'subtask' AS kind, other, null AS via
  UNION
  MATCH (t)-[:TOUCHES]->(f:MimirFile)<-[:HOLDS]-(other:MimirTask) WHERE NOT coalesce(p.allowFileOverlap, false)
  RETURN 'file' AS kind, other, f.path AS via
}
RETURN kind, other.id AS id, other.status AS status, via ORDER BY kind, other.position, via LIMIT $limit
