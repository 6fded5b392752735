// The longest chain of open tasks in $project, first to last.
MATCH (t:MimirTask {project: $project}) WHERE t.status IN ['pending', 'in_progress', 'in_review', 'needs_pm']
WITH collect(t) AS open
// Each round keeps the open tasks that those of the round before wait for.
WITH reduce(rounds = [open], _ IN open | CASE WHEN head(rounds) = [] THEN rounds ELSE [COLLECT {
  UNWIND head(rounds) AS t
  MATCH (t)-[:SUBTASK_OF*0..]->()-[:DEPENDS_ON]->(other) WHERE NOT other.status IN ['done', 'cancelled']
  RETURN other
  UNION
  UNWIND head(rounds) AS t
  MATCH (t)<-[:SUBTASK_OF]-(other) WHERE NOT other.status IN ['done', 'cancelled', 'proposed']
  RETURN other
}] + rounds END) AS rounds
// From a task of the last round, go back through a task of each round that waits for the one before.
WITH reduce(chain = [], round IN tail(rounds) | chain + COLLECT {
  UNWIND round AS t
  WITH t, last(chain) AS before
  WHERE before IS NULL OR EXISTS { (t)-[:SUBTASK_OF*0..]->()-[:DEPENDS_ON]->(before) } OR EXISTS { (before)-[:SUBTASK_OF]->(t) }
  RETURN t ORDER BY t.rank LIMIT 1
}) AS chain
UNWIND range(1, size(chain)) AS step
WITH step, chain, chain[step - 1] AS task
RETURN step, task.id AS id, task.status AS status, task,
  [path = (task)-[:DEPENDS_ON|SUBTASK_OF]->(other) WHERE other IN chain | path] AS paths
