// Links commit `c` to the files and symbols that it changed, of those that are there and are among `paths`.
CALL (c, paths) {
  UNWIND paths AS path
  MATCH (f:MimirFile {project: $project, path: path}) USING INDEX SEEK f:MimirFile(project, path)
  MERGE (c)-[:CHANGED]->(f)
  WITH c, f WHERE c.symbols <> []
  MATCH (f)-[:DEFINES]->(s) WHERE f.path + '\n' + s.name IN c.symbols
  MERGE (c)-[:CHANGED]->(s)
}
