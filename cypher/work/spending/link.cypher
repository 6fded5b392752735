// Links each attempt of $rows to the conversation that holds its transcript.
UNWIND $rows AS row
MATCH (a:MimirAttempt {project: $project, taskId: row.taskId, id: row.id})
MATCH (c:MimirConversation {project: $project, id: row.conversationId})
MERGE (a)-[:RAN]->(c)
