// The text of cut $id, if it is the caller's own or of a conversation that the caller may see.
MATCH (x:MimirCut {project: $project, id: $id})
WHERE x.holder IS NOT NULL
  AND ($view = 'PM' OR x.owner = $identity OR EXISTS { (x)-[:IN]->(c:MimirConversation) WHERE $view IN c.sharedWith })
RETURN x.text AS text, $view <> 'PM' AND x.owner <> $identity AS shared ORDER BY x.owner = $identity DESC LIMIT 1
