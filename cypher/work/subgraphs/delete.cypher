// Deletes saved subgraph $id. Its members stay.
MATCH (s:MimirSubgraph {project: $project, id: $id}) DETACH DELETE s
