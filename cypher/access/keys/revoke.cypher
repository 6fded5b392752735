// Revokes the project's keys whose id or name is $id, with the admins' if $admins, and the keys that they led to.
// Revoking a name also retires its identity, so that the next key with that name opens none of its memories.
WITH COLLECT {
  MATCH (k:MimirKey) WHERE $id IN [k.id, k.name] AND (k.project = $project OR ($admins AND k.project IS NULL))
  RETURN k.id
} AS named
MATCH (k:MimirKey) WHERE k.id IN named OR any(issuer IN k.issuers WHERE issuer IN named)
SET k.revokedAt = coalesce(k.revokedAt, datetime({timezone: 'Z'})),
    k.retired = CASE WHEN k.name = $id AND k.id IN named THEN true ELSE k.retired END
// @include access/keys/_key
RETURN key ORDER BY k.id
