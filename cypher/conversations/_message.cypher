// Message `m` as `message`, and whether the caller has it only because its conversation is `shared`.
WITH *, m {
  .id, .message, .author, .externalId, .iteration, .position, .tokens, .derived, .archived, .archivedBy,
  at: toString(m.at)
} AS message, $view <> 'PM' AND NOT EXISTS { (m)-[:IN]->(:MimirConversation {owner: $identity}) } AS shared
