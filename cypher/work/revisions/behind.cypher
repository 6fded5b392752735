// The live leases of key $key, on task $only or on any, whose task has had a revision since its agent was last told.
MATCH (a:MimirAttempt) USING INDEX SEEK a:MimirAttempt(expiresAt)
WHERE a.expiresAt > datetime() AND a.project = $project AND a.key = $key AND a.taskId = coalesce($only, a.taskId)
MATCH (a)-[:OF]->(t:MimirTask) WHERE t.textRevision > coalesce(a.revision, 1)
// @include work/workflow/_attempt
RETURN attempt
