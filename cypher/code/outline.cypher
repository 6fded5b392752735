// Up to $limit files, source first and the most used first, each with its most used symbols. Then the folders of the rest.
MATCH (c:MimirContent {project: $project})<-[:HAS_CONTENT]-(f) WHERE c.path IS NOT NULL AND c.purpose <> 'generated'
WITH f, c.purpose = 'source' AS isSource,
  COUNT { (f)-[:DEFINES]->()<-[:REFERENCES]-(user) WHERE NOT (f)-[:DEFINES]->(user) } AS uses,
  COUNT { (f)-[:DEFINES]->() } AS size
ORDER BY isSource DESC, (uses + 1) * size DESC, size(split(f.path, '/')), f.path
WITH collect({file: f, isSource: isSource}) AS ranked
RETURN COLLECT {
  UNWIND ranked[..$limit] AS it
  WITH it.file AS f, it.isSource AS isSource
  RETURN [f.path, COLLECT {
    MATCH (f)-[:DEFINES]->(s)
    WHERE isSource AND s.kind IN ['function', 'method', 'class', 'type'] AND NOT s.shortName STARTS WITH '_'
    RETURN s.name ORDER BY COUNT { (s)<-[:REFERENCES]-() } DESC, s.startLine LIMIT 12
  }]
} AS files, COLLECT {
  UNWIND ranked[$limit..] AS it
  WITH left(it.file.path, size(it.file.path) - size(last(split(it.file.path, '/')))) AS folder,
    count(*) AS files, count(CASE WHEN it.isSource THEN 1 END) AS sources
  RETURN [folder, files] ORDER BY sources DESC, files DESC, folder LIMIT $limit
} AS folders
