// The ids of all the project's nodes with the label.
MATCH (n:`<label>` {project: $project}) USING INDEX SEEK n:`<label>`(project, id) WHERE n.id IS NOT NULL
RETURN n.id
