// Those of tasks $below that were last cancelled along with task $id, each with the status that it had.
MATCH (e:MimirEvent {project: $project, toStatus: 'cancelled'}) WHERE e.id IS NOT NULL AND e.taskId IN $below + $id
WITH e ORDER BY e.id DESC
WITH e.taskId AS id, head(collect(e)) AS last
WITH collect(last) AS events
WITH events, head([e IN events WHERE e.taskId = $id]) AS parent
UNWIND [e IN events WHERE e.at = parent.at AND e.id > parent.id] AS e
RETURN e.taskId AS id, e.fromStatus AS status
