// The key with this $digest, and whether it has expired.
MATCH (k:MimirKey {digest: $digest})
// @include access/keys/_key
RETURN key, coalesce(k.expiresAt <= datetime(), false) AS expired
