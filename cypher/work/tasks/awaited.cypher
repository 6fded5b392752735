// The links of tasks $ids, and of every task that they reach within 100 dependencies and parents.
// Neo4j searches from each task apart, so without that bound many tasks on one chain would each walk all of it.
UNWIND $ids AS id
MATCH (start:MimirTask {project: $project, id: id}) USING INDEX SEEK start:MimirTask(project, id)
MATCH (start)-[:DEPENDS_ON|SUBTASK_OF*0..100]->(t:MimirTask)
WITH DISTINCT t
RETURN t.id AS id,
       head([(t)-[:SUBTASK_OF]->(parent:MimirTask) | parent.id]) AS parent,
       [(t)-[:DEPENDS_ON]->(d:MimirTask) | d.id] AS dependencies
