// Every cut, for an export.
MATCH (x:MimirCut {project: $project}) WHERE x.id IS NOT NULL AND x.holder IS NOT NULL
RETURN x {reference: x.id, .text, .owner, .conversationId} AS cut ORDER BY x.id, x.holder
