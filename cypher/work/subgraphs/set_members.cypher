// Replaces the members of saved subgraph $id, and gives those of $members that were found.
MATCH (s:MimirSubgraph {project: $project, id: $id})
CALL (s) { MATCH (s)-[old:INCLUDES]->() DELETE old }
UNWIND range(0, size($members) - 1) AS position
WITH s, position, $members[position] AS ref
// @include work/subgraphs/_find
CREATE (s)-[:INCLUDES {position: position}]->(n)
RETURN ref
