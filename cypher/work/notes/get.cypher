// The notes with these $ids that $view may see.
UNWIND $ids AS id
MATCH (n:MimirNote {project: $project, id: id}) USING INDEX SEEK n:MimirNote(project, id)
// @include work/notes/_note
RETURN note
