// Up to $limit saved subgraphs after position $after.
MATCH (s:MimirSubgraph {project: $project}) WHERE s.position > $after
WITH s ORDER BY s.project, s.position LIMIT $limit
// @include work/subgraphs/_subgraph
RETURN subgraph
