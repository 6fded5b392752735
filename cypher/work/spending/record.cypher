// Stores the $run of attempt $attempt at task $id.
MATCH (a:MimirAttempt {project: $project, taskId: $id, id: $attempt})
SET a.run = $run
