// Makes a link of one type for each [source, target, position] in $links.
UNWIND $links AS link
MATCH (t:MimirTask {project: $project, id: link[0]}) USING INDEX SEEK t:MimirTask(project, id)
MATCH (hub:MimirTask {project: $project, id: link[1]}) USING INDEX SEEK hub:MimirTask(project, id)
CREATE (t)-[:`<type>` {position: link[2], mimirHub: $project + '/' + link[1], mimirSpoke: link[0]}]->(hub)
