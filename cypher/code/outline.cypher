// Up to $limit files, source first and the most imported first, each with its most used top-level symbols.
MATCH (c:MimirContent {project: $project})<-[:HAS_CONTENT]-(f) WHERE c.path IS NOT NULL AND c.purpose <> 'generated'
WITH f, c.purpose = 'source' AS isSource, COUNT { (f)<-[:IMPORTS]-() } AS importers
ORDER BY isSource DESC, importers DESC, size(split(f.path, '/')), f.path LIMIT $limit
RETURN f.path AS path, COLLECT {
  MATCH (f)-[:DEFINES]->(s) WHERE isSource AND s.kind IN ['function', 'class', 'type'] AND NOT s.shortName STARTS WITH '_'
  RETURN s.name ORDER BY COUNT { (s)<-[:REFERENCES]-() } DESC, s.startLine LIMIT 8
} AS names
