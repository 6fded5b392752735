// The last step of a write: stores its $counters and $events, and its $result under $receipt.
MATCH (p:MimirProject {id: $project})
SET p += $counters
FOREACH (event IN $events |
  CREATE (e:MimirEvent {project: $project, actor: $actor, at: $now}) SET e += event)
FOREACH (_ IN CASE WHEN $result IS NULL THEN [] ELSE [1] END |
  CREATE (:MimirReceipt {project: $project, id: $receipt, result: $result, at: $now}))
