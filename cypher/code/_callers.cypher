// The `callers` of the symbols `starts`, to $reach levels. A call of a method may reach those that override it.
// A file is the caller of what it uses outside any definition.
WITH *, reduce(walk = {last: starts, seen: starts, callers: []}, depth IN range(1, $reach) |
  CASE WHEN walk.last = [] OR size(walk.callers) >= $limit THEN walk ELSE head([found IN [COLLECT {
    UNWIND walk.last AS s
    MATCH (s)-[:OVERRIDES*0..]->()<-[use:REFERENCES]-(caller)
    WHERE NOT caller IN walk.seen OR starts = [caller] AND depth = 1
    WITH DISTINCT caller, use.line AS line, use.endLine AS endLine LIMIT $limit
    RETURN {
      node: caller, depth: depth, name: coalesce(caller.name, ''), test: coalesce(caller.test, false),
      startLine: coalesce(caller.startLine, line), endLine: coalesce(caller.endLine, endLine),
      file: coalesce(head([(caller)<-[:DEFINES]-(f) | f]), caller),
      certain: EXISTS { MATCH (caller)-[:REFERENCES {certain: true}]->(used) WHERE used IN walk.last }
    }
  }] | {
    last: [it IN found WHERE it.name <> '' | it.node],
    seen: walk.seen + [it IN found WHERE it.name <> '' | it.node],
    callers: walk.callers + found
  }]) END
).callers AS callers
