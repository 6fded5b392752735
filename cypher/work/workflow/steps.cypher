// The latest steps of the attempt that is running at task $id.
MATCH (:MimirTask {project: $project, id: $id})<-[:OF]-(a:MimirAttempt) WHERE a.expiresAt IS NOT NULL
RETURN a.steps AS steps
