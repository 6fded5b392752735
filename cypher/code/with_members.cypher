// By file, the names of the symbols called $name and of their members. A whole name wins over one that ends so.
// @include code/_named
WITH f, collect(s) AS named
WITH f, [s IN named WHERE s.name = $name OR none(other IN named WHERE other.name = $name)] AS named
RETURN f.path AS path, [s IN named | s.name] + COLLECT {
  UNWIND named AS s
  WITH s WHERE s.kind IN ['class', 'type', 'module']
  MATCH (f)-[:DEFINES]->(member) WHERE member.name STARTS WITH s.name + '.'
  RETURN member.name
} AS names
ORDER BY path LIMIT $limit
