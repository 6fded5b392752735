// Makes or changes a saved subgraph for each of $rows, without its members.
UNWIND $rows AS row
MERGE (s:MimirSubgraph {project: $project, id: row.id})
SET s += row, s.createdAt = coalesce(row.createdAt, $now), s.updatedAt = coalesce(row.updatedAt, $now)
