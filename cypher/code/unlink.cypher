// Deletes the references of the files at $paths, and returns what is needed to make them again.
UNWIND $paths AS path
MATCH (f:MimirFile {project: $project, path: path})-[:HAS_CONTENT]->(c) USING INDEX SEEK f:MimirFile(project, path)
SET c.linked = true
WITH f, c
CALL (f) { MATCH (f)-[:DEFINES]->()-[old:REFERENCES]->() DELETE old }
RETURN c.path AS path, c.references AS references, [(f)-[:DEFINES]->(s) | [s.id, elementId(s)]] AS symbols
