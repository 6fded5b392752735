// The project.
MATCH (p:MimirProject {id: $project}) WHERE p.writes > 0
// @include access/projects/_project
RETURN project
