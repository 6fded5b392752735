// Walks back from symbols to their callers, a level at a time, and stops at $limit callers.
// Each of $targets is a file, with the `names` to start from in it, or with none for all of its symbols.
CALL () {
  UNWIND $targets AS target
  MATCH (f:MimirFile {project: $project, path: target.path}) USING INDEX SEEK f:MimirFile(project, path)
  RETURN collect(f) AS files, collect(COLLECT {
    MATCH (f)-[:DEFINES]->(s) WHERE s.kind <> 'section' AND (target.names IS NULL OR s.name IN target.names)
    RETURN s ORDER BY s.startLine
  }) AS byFile
}
WITH files, byFile, reduce(starts = [], symbols IN byFile | starts + symbols) AS starts
// @include code/_callers
WITH *, starts + [caller IN callers | caller.node] AS reached
RETURN
  [s IN starts | s.name] AS symbols,
  [at IN range(0, size(files) - 1) WHERE byFile[at] <> [] | files[at].path] AS known,
  [caller IN callers | caller {
    .name, .startLine, .endLine, .depth, .certain, .test, path: caller.file.path,
    uses: CASE WHEN $edges THEN COLLECT {
      WITH caller.node AS user
      MATCH (user)-[:REFERENCES]->()<-[:OVERRIDES*0..]-(used)<-[:DEFINES]-(f) WHERE used IN reached
      RETURN DISTINCT f.path + ':' + used.name
    } ELSE [] END
  }] AS callers,
  COLLECT {
    UNWIND files + [caller IN callers WHERE caller.test OR caller.depth <= $depth | caller.file] AS f
    WITH DISTINCT f
    MATCH (f)<-[:TOUCHES]-(t:MimirTask) WHERE NOT t.status IN ['done', 'cancelled']
    WITH DISTINCT t
    RETURN t.id ORDER BY t.position LIMIT $limit
  } AS tasks
