// Files that private text came from leave the index: a spec given to `mimir plan`, and a note's own file.

MATCH (p:MimirProject)
WITH p, COLLECT {
  MATCH (n:MimirNote {project: p.id}) WHERE n.id IS NOT NULL AND trim(n.text) <> ''
    AND NOT ('WORKER' IN coalesce(n.sharedWith, []) AND 'QC' IN coalesce(n.sharedWith, []))
  RETURN n
} AS notes
WITH p, [n IN notes | n.text] AS texts, [n IN notes WHERE n.id STARTS WITH 'spec:' | substring(n.id, 5)] AS specs
WITH p, specs + COLLECT {
  MATCH (c:MimirContent {project: p.id}) WHERE c.path IS NOT NULL AND c.text IN texts AND NOT c.path IN specs
  RETURN c.path
} AS paths
WHERE paths <> [] AND p.privateFiles IS NULL
SET p.privateFiles = paths;

MATCH (p:MimirProject)
UNWIND p.privateFiles AS path
MATCH (f:MimirFile {project: p.id, path: path})-[:HAS_CONTENT]->(c)
CALL (f) { MATCH (f)-[:DEFINES]->(s) DETACH DELETE s }
DETACH DELETE c;
