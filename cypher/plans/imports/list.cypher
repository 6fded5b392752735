// What each imported file last gave.
MATCH (i:MimirImport {project: $project}) USING INDEX SEEK i:MimirImport(project, id) WHERE i.id IS NOT NULL
RETURN i.data ORDER BY i.id
