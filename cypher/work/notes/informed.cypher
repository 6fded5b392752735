// The tasks that note $id informs.
MATCH (:MimirNote {project: $project, id: $id})<-[:INFORMED_BY]-(t:MimirTask)
RETURN t.id AS id ORDER BY t.position
