// The ids of every task below tasks $ids.
UNWIND $ids AS id
MATCH (above:MimirTask {project: $project, id: id}) USING INDEX SEEK above:MimirTask(project, id)
MATCH (above)<-[:SUBTASK_OF*]-(t:MimirTask)
WITH DISTINCT t
RETURN t.id AS id ORDER BY t.position
