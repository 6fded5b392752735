// Links a task to a file for each [task, path, position] in $links.
UNWIND $links AS link
MATCH (t:MimirTask {project: $project, id: link[0]}) USING INDEX SEEK t:MimirTask(project, id)
MATCH (f:MimirFile {project: $project, path: link[1]}) USING INDEX SEEK f:MimirFile(project, path)
CREATE (t)-[:TOUCHES {position: link[2]}]->(f)
