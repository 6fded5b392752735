// Where the first $limit of the symbols `s` are, in their files `f`.
RETURN DISTINCT f.path AS path, s.name AS name, s.kind AS kind, s.startLine AS startLine, s.endLine AS endLine
ORDER BY path, startLine, name LIMIT $limit
