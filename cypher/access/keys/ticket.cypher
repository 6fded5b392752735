// Makes the key $id a ticket: it expires within $seconds, and the life that it had goes to its session.
MATCH (k:MimirKey {id: $id})
WITH k, datetime({timezone: 'Z'}) + duration({seconds: $seconds}) AS soon
SET k.sessionEndsAt = coalesce(k.sessionEndsAt, k.expiresAt)
SET k.expiresAt = CASE WHEN soon < k.expiresAt THEN soon ELSE k.expiresAt END
// @include access/keys/_key
RETURN key
