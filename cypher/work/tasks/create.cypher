// Makes a task from each of $rows, without its links.
UNWIND $rows AS row
CREATE (t:MimirTask {project: $project, lastAttempt: 0})
SET t += row, t.createdAt = coalesce(row.createdAt, $now), t.updatedAt = coalesce(row.updatedAt, $now)
