// The ids and positions of up to $limit tasks after position $after, oldest first.
MATCH (t:MimirTask {project: $project}) USING INDEX SEEK t:MimirTask(project, position)
WHERE t.position > $after
WITH t ORDER BY t.project, t.position LIMIT $limit
RETURN t.id AS id, t.position AS position
