// Makes or changes a note for each of $rows.
UNWIND $rows AS row
MERGE (n:MimirNote {project: $project, id: row.id})
SET n += row, n.createdAt = coalesce(row.createdAt, $now), n.updatedAt = coalesce(row.updatedAt, $now)
