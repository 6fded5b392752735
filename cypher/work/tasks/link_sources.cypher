// Links a task to a note or a saved subgraph for each [task, source] in $links.
UNWIND $links AS link
MATCH (t:MimirTask {project: $project, id: link[0]}) USING INDEX SEEK t:MimirTask(project, id)
MATCH (source:`<label>` {project: $project, id: link[1]}) USING INDEX SEEK source:`<label>`(project, id)
CREATE (t)-[:INFORMED_BY]->(source)
