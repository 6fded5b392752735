// Sets the properties in each of $rows on the task that it names.
UNWIND $rows AS row
MATCH (t:MimirTask {project: $project, id: row.id}) USING INDEX SEEK t:MimirTask(project, id)
SET t += row, t.updatedAt = coalesce(row.updatedAt, $now)
