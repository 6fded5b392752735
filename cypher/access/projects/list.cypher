// Up to $limit projects whose ids follow $after: all of them, or $only that one.
MATCH (p:MimirProject) WHERE p.id > $after AND ($only IS NULL OR p.id = $only) AND coalesce(p.commits, 1) > 0
// @include access/projects/_project
RETURN project ORDER BY p.id LIMIT $limit
