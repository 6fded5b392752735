// Which of these $ids name a node with the label.
UNWIND $ids AS id
MATCH (n:`<label>` {project: $project, id: id}) USING INDEX SEEK n:`<label>`(project, id)
RETURN id
