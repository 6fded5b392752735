// The links among the nodes that $refs name.
UNWIND $refs AS ref
// @include work/subgraphs/_find
WITH collect(n) AS nodes
UNWIND nodes AS source
MATCH (source)-[r:DEPENDS_ON|SUBTASK_OF|TOUCHES|INFORMED_BY|INCLUDES]->(target) WHERE target IN nodes
RETURN source.id AS source, type(r) AS type, coalesce(target.id, target.path) AS target
ORDER BY source, type, target
