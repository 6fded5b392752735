// The commits that changed the file at $path, or its symbol $symbol, newest first, each with its task and notes.
MATCH (commit:MimirCommit {project: $project})
WHERE $path IN commit.paths AND ($symbol IS NULL OR $path + '\n' + $symbol IN commit.symbols) AND commit.accepted
WITH commit ORDER BY commit.at DESC LIMIT 100
OPTIONAL MATCH (task:MimirTask {project: $project, id: commit.taskId})
RETURN commit.id AS id, head(split(commit.message, '\n')) AS subject, task.id AS taskId,
  [(task)-[:INFORMED_BY]->(note:MimirNote) | note.title] AS notes,
  [path = (commit)<-[:MADE]-()-[:OF]->(task)-[:INFORMED_BY*0..1]->() | path] AS paths, commit
