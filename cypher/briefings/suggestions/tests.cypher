// The test files that use the symbols in $targets, each a file with some `names`. At most $limit uses are read.
UNWIND $targets AS target
MATCH (f:MimirFile {project: $project, path: target.path}) USING INDEX SEEK f:MimirFile(project, path)
MATCH (f)-[:DEFINES]->(s) WHERE s.name IN target.names
MATCH (s)<-[:REFERENCES]-(user)
WITH user LIMIT $limit
MATCH (user)<-[:DEFINES*0..1]-(:MimirFile)-[:HAS_CONTENT]->(c {purpose: 'test'})
RETURN DISTINCT c.path AS path
