// Key `k` as `key`. It is revoked once it is, or any key that led to it.
WITH *, k {
  .id, .name, .role, .project,
  identity: coalesce(k.identity, k.name),
  expiresAt: toString(k.expiresAt),
  revokedAt: toString(coalesce(k.revokedAt, head(COLLECT {
    UNWIND k.issuers AS id
    MATCH (issuer:MimirKey {id: id}) WHERE issuer.revokedAt IS NOT NULL
    RETURN issuer.revokedAt
  })))
} AS key
