// Stores the latest $steps of the running attempt at task $id whose own token is $token.
MATCH (:MimirTask {project: $project, id: $id})<-[:OF]-(a:MimirAttempt {token: $token}) WHERE a.expiresAt IS NOT NULL
SET a.steps = $steps
RETURN count(a) > 0 AS isRunning
