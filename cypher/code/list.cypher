// Up to $limit indexed files whose paths follow $after and hold the text $contains.
MATCH (c:MimirContent {project: $project}) WHERE c.path > $after AND c.path CONTAINS $contains
WITH c ORDER BY c.project, c.path LIMIT $limit
RETURN c {.path, .language, .lineCount, .symbolCount} AS entry
