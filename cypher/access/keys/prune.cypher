// Forgets keys that expired over a week ago, in every project, but none that retires an identity.
MATCH (k:MimirKey) WHERE k.expiresAt < datetime() - duration('P7D') AND k.retired IS NULL DELETE k
