// What ranking needs of the indexed files at $paths.
UNWIND $paths AS path
MATCH (c:MimirContent {project: $project, path: path})<-[:HAS_CONTENT]-(f) USING INDEX SEEK c:MimirContent(project, path)
RETURN c.path AS path, c.sha256 AS sha256, c.text AS text, c.outline AS outline, c.terms AS terms,
       [(f)-[:IMPORTS]->(other) | other.path] AS imports
