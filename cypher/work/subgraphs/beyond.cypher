// Up to $limit nodes that are one link from those that $refs name, and are not among $seen.
UNWIND $refs AS ref
// @include work/subgraphs/_find
WITH n AS origin
MATCH (origin)-[:DEPENDS_ON|SUBTASK_OF|TOUCHES|INFORMED_BY|INCLUDES]-(n:MimirTask|MimirFile|MimirNote|MimirSubgraph)
WITH DISTINCT n
// @include work/subgraphs/_name
WHERE NOT kind + '/' + id IN $seen
RETURN n {.title, .status, kind: kind, id: id} AS node ORDER BY kind DESC, id LIMIT $limit
