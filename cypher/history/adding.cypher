// Up to $limit accepted submissions, newest first, that changed file $path and whose stored change holds $added.
MATCH (f:MimirFile {project: $project, path: $path}) USING INDEX SEEK f:MimirFile(project, path)
MATCH (f)<-[:CHANGED]-(c:MimirCommit {accepted: true})<-[:MADE]-(a:MimirAttempt)
WHERE a.change CONTAINS $added
WITH a, min(c.id) AS commit ORDER BY a.endedAt DESC LIMIT $limit
RETURN commit, a.change AS change
