// Saved subgraph `s` as `subgraph`.
WITH *, s {
  .id, .title, .description, .position, .version,
  createdAt: toString(s.createdAt),
  updatedAt: toString(s.updatedAt),
  members: COLLECT {
    MATCH (s)-[r:INCLUDES]->(n:MimirTask|MimirFile|MimirNote|MimirSubgraph)
    // @include work/subgraphs/_name
    RETURN {kind: kind, id: id} ORDER BY r.position
  }
} AS subgraph
