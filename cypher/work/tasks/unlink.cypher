// Removes the links that tasks $ids have to their parents, dependencies, files and sources.
UNWIND $ids AS id
MATCH (t:MimirTask {project: $project, id: id}) USING INDEX SEEK t:MimirTask(project, id)
MATCH (t)-[r:SUBTASK_OF|DEPENDS_ON|TOUCHES|INFORMED_BY]->(:MimirTask|MimirFile|MimirNote|MimirSubgraph)
DELETE r
