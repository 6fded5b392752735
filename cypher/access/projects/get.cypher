// The project.
MATCH (p:MimirProject {id: $project}) WHERE coalesce(p.commits, 1) > 0
// @include access/projects/_project
RETURN project
