// Finds each task `t` of $taskIds, and what the PM's context holds around it, reading none of the text:
//   files, dependencies   its own, in order
//   sources               the notes and saved subgraphs that inform it or a task above it
//   tasks, nodes, edges   its subgraph: the tasks within two hops, all nodes but itself, and their links
//   cut                   whether the subgraph had more than $maxNodes nodes
UNWIND $taskIds AS taskId
MATCH (t:MimirTask {project: $project, id: taskId}) USING INDEX SEEK t:MimirTask(project, id)
WITH t,
  COLLECT { MATCH (t)-[r:TOUCHES]->(f:MimirFile) RETURN f ORDER BY r.position } AS files,
  COLLECT { MATCH (t)-[r:DEPENDS_ON]->(d:MimirTask) RETURN d ORDER BY r.position } AS dependencies,
  COLLECT {
    MATCH (t)-[:SUBTASK_OF*0..]->()-[:INFORMED_BY]->(source:MimirNote|MimirSubgraph)
    WHERE coalesce(source.kind, '') <> 'rule'
    WITH DISTINCT source RETURN source ORDER BY source.position, source.id
  } AS sources,
  COLLECT {
    WITH t AS hub
    // @include contexts/_adjacent
    WITH DISTINCT other RETURN other ORDER BY other.id LIMIT $maxNodes
  } AS near
WITH *, near + COLLECT {
  UNWIND CASE WHEN size(near) < $maxNodes THEN near ELSE [] END AS hub
  // @include contexts/_adjacent
  WITH DISTINCT other WHERE other <> t AND NOT other IN near
  RETURN other ORDER BY other.id LIMIT $maxNodes
} AS tasks
WITH *, near + files + sources + tasks[size(near)..] AS linked
WITH *, linked + COLLECT {
  UNWIND sources AS source
  MATCH (source)-[:INCLUDES]->(member:MimirTask|MimirFile|MimirNote|MimirSubgraph)
  WITH DISTINCT member WHERE member <> t AND NOT member IN linked
  RETURN member ORDER BY coalesce(member.id, member.path), labels(member) LIMIT $maxNodes
} AS found
WITH t, files, dependencies, sources, tasks, found[..$maxNodes - 1] AS nodes, size(found) >= $maxNodes AS cut
WITH *, COLLECT {
  UNWIND [t] + [n IN nodes WHERE n IN tasks OR n IN sources] AS source
  MATCH (source)-[r:DEPENDS_ON|SUBTASK_OF|INCLUDES]->(target) WHERE target = t OR target IN nodes
  RETURN [source, type(r), target]
} + [f IN files WHERE f IN nodes | [t, 'TOUCHES', f]] + [s IN sources WHERE s IN nodes | [t, 'INFORMED_BY', s]] AS edges
