// For every indexed file: what it imports and declares, and what it was last linked by. A file that was stored
// in another $format declares nothing. One whose path matches $manifests comes with its text.
MATCH (c:MimirContent {project: $project})<-[:HAS_CONTENT]-(f) WHERE c.path IS NOT NULL
RETURN c.path AS path, c.sha256 AS sha256, c.language AS language, c.imports AS imports,
       [(f)-[:IMPORTS]->(other) | other.path] AS targets,
       CASE c.format WHEN $format THEN c.namespace END AS namespace,
       CASE WHEN c.linked THEN c.questions END AS questions, c.fingerprint AS fingerprint,
       CASE WHEN c.path =~ $manifests THEN c.text END AS manifest
