// Stores the content and symbols of the files in $rows. A symbol that is still there keeps its node.
UNWIND $rows AS row
MATCH (f:MimirFile {project: $project, path: row.path}) USING INDEX SEEK f:MimirFile(project, path)
MERGE (c:MimirContent {project: $project, path: row.path})
SET c += row.content
MERGE (f)-[:HAS_CONTENT]->(c)
WITH f, row, COLLECT { MATCH (f)-[:DEFINES]->(s) RETURN s } AS old
WITH f, row, [s IN old WHERE row.symbols[s.id] IS NOT NULL] AS kept, [s IN old WHERE row.symbols[s.id] IS NULL] AS gone
WITH f, row, kept, gone, [s IN kept | s.id] AS keptIds
CALL (f) { MATCH (f)-[uses:REFERENCES]->() DELETE uses }
CALL (gone) {
  UNWIND gone AS s
  // @include code/_delete_symbol
}
FOREACH (s IN kept | SET s += row.symbols[s.id])
FOREACH (id IN [id IN keys(row.symbols) WHERE NOT id IN keptIds] |
  CREATE (f)-[:DEFINES]->(s:MimirSymbol {project: $project, id: id}) SET s += row.symbols[id])
