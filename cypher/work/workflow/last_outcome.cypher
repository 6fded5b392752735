// How the latest attempt at task $id ended.
MATCH (t:MimirTask {project: $project, id: $id})<-[:OF]-(a:MimirAttempt) WHERE a.id = t.lastAttempt
RETURN a.outcome AS outcome
