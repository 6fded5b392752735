// The element ids of the indexed files at $paths, and the id and element id of each of their symbols.
UNWIND $paths AS path
MATCH (f:MimirFile {project: $project, path: path})-[:HAS_CONTENT]->() USING INDEX SEEK f:MimirFile(project, path)
RETURN path, elementId(f) AS node, [(f)-[:DEFINES]->(s) | [s.id, elementId(s)]] AS symbols
