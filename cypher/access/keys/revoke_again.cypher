// After a restore: revokes the keys $ids in every project, or every key if $ids is null.
MATCH (k:MimirKey) WHERE k.revokedAt IS NULL AND ($ids IS NULL OR k.id IN $ids)
SET k.revokedAt = datetime({timezone: 'Z'})
