// Links each rule to the tasks that it names, of those that exist. The rules $ids may name others than before.
MATCH (n:MimirNote {project: $project, kind: 'rule'}) USING INDEX SEEK n:MimirNote(project, kind)
CALL (n) { MATCH (n)-[old:GOVERNS]->() WHERE n.id IN $ids DELETE old }
UNWIND n.tasks AS id
MATCH (t:MimirTask {project: $project, id: id}) USING INDEX SEEK t:MimirTask(project, id)
MERGE (n)-[:GOVERNS]->(t)
