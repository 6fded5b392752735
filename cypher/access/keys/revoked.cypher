// The ids of the revoked keys, in every project.
MATCH (k:MimirKey) WHERE k.revokedAt IS NOT NULL RETURN k.id AS id
