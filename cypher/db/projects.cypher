// The projects that a migration in Python is run on.
MATCH (p:MimirProject) WHERE coalesce(p.commits, 1) > 0 RETURN p.id AS id ORDER BY id
