// Conversation `c` as `conversation`, if the caller may see it.
WITH * WHERE $view = 'PM' OR c.owner = $identity OR $view IN c.sharedWith
WITH *, c {
  .id, .owner, .title, .sharedWith, .model, .budget, .tokenizer, .warnAt, .criticalAt, .checkpointAt,
  .autoCheckpoint, .checkpointEvery, .keepIterations, .iteration, .tokens, .overhead, .checkpointIteration,
  .messagesStored, .messagesArchived, .peakTokens, .tokensSaved, .latest, .position, .assumptions,
  taskId: head([(c)-[:ABOUT]->(t:MimirTask) | t.id]),
  createdAt: toString(c.createdAt),
  updatedAt: toString(c.updatedAt)
} AS conversation
