// Deletes the links that start in the files of $rows, and records what the new ones rest on. A file whose text
// has changed since they were worked out stays marked as not linked.
UNWIND $rows AS row
MATCH (f:MimirFile {project: $project, path: row.path})-[:HAS_CONTENT]->(c) USING INDEX SEEK f:MimirFile(project, path)
SET c.linked = (c.sha256 = row.sha256), c.questions = row.questions, c.fingerprint = row.fingerprint
WITH f
CALL (f) { MATCH (f)-[old:REFERENCES]->() DELETE old }
CALL (f) { MATCH (f)-[:DEFINES]->()-[old:REFERENCES|EXTENDS|IMPLEMENTS|OVERRIDES]->() DELETE old }
