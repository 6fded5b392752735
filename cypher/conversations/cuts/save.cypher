// Stores a cut for each of $rows, unless its holder has it already.
UNWIND $rows AS row
MERGE (x:MimirCut {project: $project, id: row.id, holder: row.holder})
ON CREATE SET x += row
WITH x
MATCH (c:MimirConversation {project: $project, id: x.conversationId})
MERGE (x)-[:IN]->(c)
