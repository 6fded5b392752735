// The links of the nodes that $refs name, of one $type or of any: $limit of them, after the first $skip.
UNWIND $refs AS ref
// @include work/subgraphs/_find
WITH n AS origin, ref
MATCH (origin)-[r:DEPENDS_ON|SUBTASK_OF|TOUCHES|INFORMED_BY|INCLUDES]-(n:MimirTask|MimirFile|MimirNote|MimirSubgraph)
WHERE $type IS NULL OR type(r) = $type
// @include work/subgraphs/_name
RETURN n {.title, .status, kind: kind, id: id} AS node, type(r) AS type, startNode(r) = origin AS outgoing
ORDER BY kind DESC, id, type, outgoing SKIP $skip LIMIT $limit
