// The uses in the files of $rows, of those that still have the `sha256` given.
UNWIND $rows AS row
MATCH (c:MimirContent {project: $project, path: row.path}) USING INDEX SEEK c:MimirContent(project, path)
WHERE c.sha256 = row.sha256
RETURN c.path AS path, c.references AS uses
