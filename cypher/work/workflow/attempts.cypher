// Up to $limit attempts at task $id after number $after, oldest first.
MATCH (:MimirTask {project: $project, id: $id})<-[:OF]-(a:MimirAttempt) WHERE a.id > $after
WITH a ORDER BY a.id LIMIT $limit
// @include work/workflow/_attempt
RETURN attempt
