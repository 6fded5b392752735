// The latest $limit submissions whose commits have not been read from git.
MATCH (c:MimirCommit {project: $project}) USING INDEX SEEK c:MimirCommit(project, unreadFrom)
WHERE c.unreadFrom IS NOT NULL
RETURN c.unreadFrom AS base, c.id AS head ORDER BY c.at DESC LIMIT $limit
