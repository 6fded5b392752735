// Deletes the caller's cuts that belong to no stored conversation, and counts them.
MATCH (x:MimirCut {project: $project})
WHERE x.id IS NOT NULL AND x.holder IS NOT NULL AND x.owner = $identity AND x.conversationId IS NULL
DELETE x
RETURN count(*) AS deleted
