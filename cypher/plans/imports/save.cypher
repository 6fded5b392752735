// Makes the project's imported files those of $rows. One that has not changed is not written.
CALL () {
  MATCH (i:MimirImport {project: $project}) USING INDEX SEEK i:MimirImport(project, id)
  WHERE i.id IS NOT NULL AND none(row IN $rows WHERE row.id = i.id)
  DELETE i
}
UNWIND $rows AS row
MERGE (i:MimirImport {project: $project, id: row.id})
WITH i, row WHERE i.data IS NULL OR i.data <> row.data
SET i.data = row.data
