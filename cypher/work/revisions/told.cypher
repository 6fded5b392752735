// Records that the agent of attempt $attempt at task $id has been given the task's present text.
MATCH (t:MimirTask {project: $project, id: $id})<-[:OF]-(a:MimirAttempt {id: $attempt})
SET a.revision = t.textRevision
