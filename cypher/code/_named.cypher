// The symbols `s` called $name, in full or by its last parts, in the file at $path if that is given.
MATCH (s:MimirSymbol {project: $project})<-[:DEFINES]-(f)
USING INDEX SEEK s:MimirSymbol(project, shortName, id)
WHERE s.shortName IN [$name, last(split($name, '.'))] AND s.id IS NOT NULL
  AND (s.name = $name OR s.name ENDS WITH '.' + $name) AND ($path IS NULL OR f.path = $path)
