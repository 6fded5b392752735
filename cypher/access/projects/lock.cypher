// Takes the project's lock until the transaction ends, making the project if need be.
// Also finds the result of request $receipt, if it has been carried out before.
// @include access/projects/_merged
SET p.writes = p.writes + 1
// @include access/projects/_project
OPTIONAL MATCH (receipt:MimirReceipt {project: $project, id: $receipt})
RETURN project, p {.lastEvent, .lastPosition, .lastNumber} AS counters, p.writes = 1 AS isNew,
       datetime.realtime().epochMillis AS now, receipt.result AS result
