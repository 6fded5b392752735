// The project, as `p`, made if need be. Until its first write it is not listed.
MERGE (p:MimirProject {id: $project})
ON CREATE SET p += {
  version: 1, createdAt: datetime({timezone: 'Z'}), commits: 0, writes: false, lastEvent: 0, lastPosition: 0, lastNumber: 0,
  pathCount: 0, pathBytes: 0, pathTokens: 0
}
