// Up to $limit messages of conversation $id after number $after: those $archived, those not, or all.
MATCH (m:MimirMessage {project: $project, conversationId: $id})
USING INDEX SEEK m:MimirMessage(project, conversationId, id)
WHERE m.id > $after AND ($archived IS NULL OR m.archived = $archived)
WITH m ORDER BY m.project, m.conversationId, m.id LIMIT $limit
// @include conversations/_message
RETURN message, shared
