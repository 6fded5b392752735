// The done tasks whose text has had a revision since, oldest first.
MATCH (t:MimirTask {project: $project, status: 'done'}) USING INDEX SEEK t:MimirTask(project, status)
WHERE t.amendments IS NOT NULL
RETURN t.id AS id, t.title AS title, t.amendments AS amendments ORDER BY t.position
