// For every indexed file: what it says that it imports, and the files that it is linked to.
MATCH (c:MimirContent {project: $project})<-[:HAS_CONTENT]-(f) WHERE c.path IS NOT NULL
RETURN c.path AS path, c.imports AS imports, c.linked AS linked, [(f)-[:IMPORTS]->(other) | other.path] AS targets
