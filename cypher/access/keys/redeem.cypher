// Turns the ticket $id into its session's key, under a new $digest. The first SET takes the lock, so one caller wins.
MATCH (k:MimirKey {id: $id})
SET k.id = $id
WITH k WHERE k.sessionEndsAt IS NOT NULL
SET k.digest = $digest, k.expiresAt = k.sessionEndsAt, k.sessionEndsAt = null
// @include access/keys/_key
RETURN key
