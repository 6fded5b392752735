// The projects that have a lease that has run out.
MATCH (a:MimirAttempt) USING INDEX SEEK a:MimirAttempt(expiresAt) WHERE a.expiresAt <= datetime()
RETURN DISTINCT a.project AS project
