// Gives each file in $rows exactly the imports in its `targets`. Its references are to be linked again.
UNWIND $rows AS row
MATCH (f:MimirFile {project: $project, path: row.path})-[:HAS_CONTENT]->(c) USING INDEX SEEK f:MimirFile(project, path)
SET c.linked = false
WITH f, row
CALL (f) { MATCH (f)-[old:IMPORTS]->() DELETE old }
UNWIND row.targets AS target
MATCH (other:MimirFile {project: $project, path: target}) USING INDEX SEEK other:MimirFile(project, path)
CREATE (f)-[:IMPORTS]->(other)
