// The attempt that last submitted work for task $id.
MATCH (:MimirTask {project: $project, id: $id})<-[:OF]-(a:MimirAttempt {outcome: 'submitted'})
WITH a ORDER BY a.id DESC LIMIT 1
// @include work/workflow/_attempt
RETURN attempt
