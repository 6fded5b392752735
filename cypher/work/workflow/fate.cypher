// What last became of a change of task $id: submitted, merged or reverted.
MATCH (:MimirTask {project: $project, id: $id})<-[:OF]-(a:MimirAttempt)
WHERE a.outcome IN ['submitted', 'merged', 'reverted']
RETURN a.outcome AS outcome ORDER BY a.id DESC LIMIT 1
