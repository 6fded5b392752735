// How many tasks have each status, stage and queue, with the number of the latest event before they were counted.
MATCH (p:MimirProject {id: $project})
WITH p.lastEvent AS latest
RETURN latest, COLLECT {
  MATCH (t:MimirTask {project: $project}) WHERE t.status IS NOT NULL
  WITH t.status AS status, t.stage AS stage, t.queue AS queue, count(*) AS tasks
  RETURN [status, stage, queue, tasks]
} AS counts
