// The saved subgraphs with these $ids.
UNWIND $ids AS wanted
MATCH (s:MimirSubgraph {project: $project, id: wanted})
// @include work/subgraphs/_subgraph
RETURN subgraph
