// Takes the project's lock until the transaction ends, making the project if need be.
// Also finds the result of request $receipt, if it has been carried out before, and any release that has
// migrated the store past $migration.
// @include access/projects/_merged
SET p.commits = coalesce(p.commits, 1) + 1
// @include access/projects/_project
OPTIONAL MATCH (receipt:MimirReceipt {project: $project, id: $receipt})
RETURN project, p {.lastEvent, .lastPosition, .lastNumber} AS counters, p.commits = 1 AS isNew,
       head(COLLECT { MATCH (m:MimirMigration) WHERE m.id > $migration RETURN m.release }) AS newerRelease,
       datetime.realtime().epochMillis AS now, receipt.result AS result
