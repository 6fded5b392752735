// Up to $limit notes after position $after that $view may see, of one $kind or of any.
MATCH (n:MimirNote {project: $project}) USING INDEX SEEK n:MimirNote(project, position)
WHERE n.position > $after AND ($kind IS NULL OR n.kind = $kind)
WITH n ORDER BY n.project, n.position
// @include work/notes/_note
RETURN note LIMIT $limit
