// Adds $paths to the project's private files.
MATCH (p:MimirProject {id: $project})
WITH p, [path IN $paths WHERE NOT path IN coalesce(p.privateFiles, [])] AS new WHERE new <> []
SET p.privateFiles = coalesce(p.privateFiles, []) + new, p.version = p.version + 1
