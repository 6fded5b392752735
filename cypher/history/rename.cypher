// Gives the commits that changed a file before one of $renames its new path too. They come oldest first.
MATCH (c:MimirCommit {project: $project}) USING INDEX SEEK c:MimirCommit(project, id)
WHERE c.id IS NOT NULL AND any(path IN c.paths WHERE path IN $oldPaths)
WITH c, reduce(known = c {.paths, .symbols}, rename IN $renames |
  CASE WHEN rename.from IN known.paths AND NOT rename.to IN known.paths AND c.at <= rename.at THEN {
    paths: known.paths + rename.to,
    symbols: known.symbols + [
      name IN known.symbols WHERE name STARTS WITH rename.from + '\n' | rename.to + substring(name, size(rename.from))
    ]
  } ELSE known END
) AS renamed
WITH c, renamed, renamed.paths[size(c.paths)..] AS paths WHERE paths <> []
SET c += renamed
WITH c, paths
// @include history/_link
