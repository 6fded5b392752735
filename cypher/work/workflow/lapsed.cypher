// The project's attempts whose leases have run out.
MATCH (a:MimirAttempt) USING INDEX SEEK a:MimirAttempt(expiresAt)
WHERE a.expiresAt <= $now AND a.project = $project
// @include work/workflow/_attempt
RETURN attempt
