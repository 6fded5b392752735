// Forgets keys that expired over a week ago, in every project.
MATCH (k:MimirKey) WHERE k.expiresAt < datetime() - duration('P7D') DELETE k
