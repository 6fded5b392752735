// What calls the file at $path, or its symbol $symbol, up to three calls away.
MATCH (:MimirFile {project: $project, path: $path})-[:DEFINES]->(start)
WHERE $symbol IS NULL OR $symbol IN [start.name, start.shortName]
WITH collect(start) AS starts
// @include code/_callers
UNWIND callers AS caller
WITH starts + [it IN callers | it.node] AS shown, caller, caller.node AS node
RETURN caller.file.path AS file, caller.name AS name, caller.depth AS depth, caller.test AS test,
  [path = (node)-[:REFERENCES]->(used) WHERE used IN shown | path] AS paths
ORDER BY depth, file, name
