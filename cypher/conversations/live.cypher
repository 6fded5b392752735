// The messages of conversation $id that are not archived, in order.
MATCH (m:MimirMessage {project: $project, conversationId: $id, archived: false})
USING INDEX SEEK m:MimirMessage(project, conversationId, archived)
// @include conversations/_message
RETURN message, shared ORDER BY m.position, m.id
