// The nodes that $refs name.
UNWIND $refs AS ref
// @include work/subgraphs/_find
RETURN n {.title, .status, kind: ref.kind, id: ref.id} AS node
