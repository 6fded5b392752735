// Adds $paths to the project's private files.
MATCH (p:MimirProject {id: $project})
WITH p, [path IN $paths WHERE NOT path IN coalesce(p.privateFiles, [])] AS new WHERE new <> []
// A SET that reads `p` would lock it anew, and deadlock with a write that is waiting for the project.
WITH p, coalesce(p.privateFiles, []) + new AS files, p.version + 1 AS version
SET p.privateFiles = files, p.version = version
