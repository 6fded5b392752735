// The attempts at task $id that have ended.
MATCH (:MimirTask {project: $project, id: $id})<-[:OF]-(a:MimirAttempt) WHERE a.endedAt IS NOT NULL
// @include work/spending/_ended
RETURN attempt
