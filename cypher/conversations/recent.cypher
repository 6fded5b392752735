// The last $limit messages that were appended to conversation $id, oldest first.
MATCH (m:MimirMessage {project: $project, conversationId: $id})
USING INDEX SEEK m:MimirMessage(project, conversationId, id)
WHERE m.id > 0 AND NOT m.derived
WITH m ORDER BY m.project DESC, m.conversationId DESC, m.id DESC LIMIT $limit
// @include conversations/_message
RETURN message, shared ORDER BY m.id
