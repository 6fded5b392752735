// The files of $project with the most rejections: those in each rejected change, or else those that its task names.
MATCH (rejection:MimirAttempt {project: $project, outcome: 'rejected'})-[:OF]->(task)
WITH rejection, task, head(COLLECT {
  MATCH (task)<-[:OF]-(submission {outcome: 'submitted'}) WHERE submission.id < rejection.id
  RETURN [(submission)-[:MADE]->(commit) | commit.paths] ORDER BY submission.id DESC LIMIT 1
}) AS changed
UNWIND CASE WHEN changed <> [] THEN changed ELSE [[(task)-[:TOUCHES]->(f) | f.path]] END AS paths
UNWIND paths AS file
WITH * ORDER BY task.position
RETURN file, count(DISTINCT rejection) AS rejections, collect(DISTINCT task.id) AS tasks
ORDER BY rejections DESC, file LIMIT 100
