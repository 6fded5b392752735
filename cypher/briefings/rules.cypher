// The rules that may bind task $id, oldest first. One that is not `bound` binds it only if its paths match.
MATCH (n:MimirNote {project: $project, kind: 'rule'}) USING INDEX SEEK n:MimirNote(project, kind)
WITH collect(n) AS rules
WHERE rules <> []
MATCH (t:MimirTask {project: $project, id: $id}) USING INDEX SEEK t:MimirTask(project, id)
WITH rules, CASE WHEN any(n IN rules WHERE n.tasks <> [] OR n.paths <> []) THEN COLLECT {
  MATCH (t)-[:SUBTASK_OF|DEPENDS_ON*0..]->(above)
  WITH DISTINCT above
  MATCH (above)-[:GOVERNS|INFORMED_BY]-(rule:MimirNote {kind: 'rule'})
  RETURN DISTINCT rule
} ELSE [] END AS governing
UNWIND rules AS n
WITH n, n IN governing OR (n.tasks = [] AND n.paths = []) AS bound WHERE bound OR n.paths <> []
RETURN n {.id, .kind, .title, .text, .tasks, .paths} AS rule, bound ORDER BY n.position
