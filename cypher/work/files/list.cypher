// Up to $limit files whose paths follow $after and hold the text $contains.
MATCH (f:MimirFile {project: $project}) WHERE f.path > $after AND f.path CONTAINS $contains
WITH f ORDER BY f.project, f.path LIMIT $limit
RETURN f {.path, taskCount: COUNT { (f)<-[:TOUCHES]-() }} AS file
