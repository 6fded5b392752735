// Makes tasks $ids hold the files that they touch while they are under way, and no others.
UNWIND $ids AS id
MATCH (t:MimirTask {project: $project, id: id}) USING INDEX SEEK t:MimirTask(project, id)
CALL (t) { MATCH (t)-[held:HOLDS]->(:MimirFile) DELETE held }
WITH t WHERE t.status IN ['in_progress', 'in_review']
MATCH (t)-[:TOUCHES]->(f:MimirFile)
CREATE (t)-[:HOLDS]->(f)
