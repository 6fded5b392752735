// Gives each task in $rows its next revision, with the amendment at that place in $amendments.
// Until work on a task begins, nobody has been given an older text, so it needs none.
UNWIND $rows AS row
MATCH (t:MimirTask {project: $project, id: row.id}) USING INDEX SEEK t:MimirTask(project, id)
WHERE t.lastAttempt > 0 OR t.status = 'done' OR t.freeTries > 0
SET t.textRevision = coalesce(t.textRevision, 1) + 1,
    t.amendments = coalesce(t.amendments, []) + $amendments[row.amendment]
RETURN DISTINCT t.id AS id, t.status AS status, t.stage AS stage
