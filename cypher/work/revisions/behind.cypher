// The live leases of key $key whose task has had a revision since its agent was last told.
MATCH (a:MimirAttempt) USING INDEX SEEK a:MimirAttempt(expiresAt)
WHERE a.expiresAt > datetime() AND a.project = $project AND a.key = $key
MATCH (a)-[:OF]->(t:MimirTask) WHERE t.textRevision > coalesce(a.revision, 1)
// @include work/workflow/_attempt
RETURN attempt
