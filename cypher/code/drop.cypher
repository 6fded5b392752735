// Takes the files at $paths out of the index. The files that imported them are to be linked again.
UNWIND $paths AS path
MATCH (f:MimirFile {project: $project, path: path})-[:HAS_CONTENT]->(c) USING INDEX SEEK f:MimirFile(project, path)
CALL (f) { MATCH (f)<-[:IMPORTS]-()-[:HAS_CONTENT]->(importer) SET importer.linked = false }
CALL (f) { MATCH (f)-[imports:IMPORTS]-() DELETE imports }
CALL (f) { MATCH (f)-[uses:REFERENCES]->() DELETE uses }
CALL (f) {
  MATCH (f)-[:DEFINES]->(s)
  // @include code/_delete_symbol
}
DETACH DELETE c
WITH count(*) AS dropped WHERE dropped > 0
MATCH (w:MimirWhitelist {project: $project, id: $project})
SET w.complete = false
