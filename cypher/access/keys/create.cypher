// Stores a key with $properties, made by the key $issuer. It expires after $seconds and no later than $latest.
// Either may be null.
OPTIONAL MATCH (issuer:MimirKey {id: $issuer})
WITH issuer, datetime({timezone: 'Z'}) + duration({seconds: coalesce($seconds, 0)}) AS wanted
MERGE (k:MimirKey {digest: $properties.digest})
ON CREATE SET k += $properties,
  k.issuers = [$issuer] + coalesce(issuer.issuers, []),
  k.expiresAt = CASE WHEN $seconds IS NULL OR wanted > $latest THEN $latest ELSE wanted END
// @include access/keys/_key
RETURN key
