// Adds $messages and $usage to conversation $id, and archives its messages whose ids are $archived.
MATCH (c:MimirConversation {project: $project, id: $id})
FOREACH (row IN $messages | CREATE (m:MimirMessage {project: $project, conversationId: $id})-[:IN]->(c) SET m += row)
FOREACH (row IN $usage | CREATE (u:MimirUsage {project: $project, conversationId: $id})-[:IN]->(c) SET u += row)
WITH c
UNWIND $archived AS old
MATCH (m:MimirMessage {project: $project, conversationId: $id, id: old})
USING INDEX SEEK m:MimirMessage(project, conversationId, id)
SET m.archived = true, m.archivedBy = $usage[-1].id
