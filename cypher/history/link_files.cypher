// Links the files at $paths, and their symbols, to the commits that changed them.
MATCH (c:MimirCommit {project: $project}) USING INDEX SEEK c:MimirCommit(project, id)
WHERE c.id IS NOT NULL
WITH c, [path IN c.paths WHERE path IN $paths] AS paths WHERE paths <> []
// @include history/_link
