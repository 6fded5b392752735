// For task `t`, each `merge` since its last revert, with the `work` that it merged.
WITH *, coalesce(head(COLLECT {
  MATCH (t)<-[:OF]-(a:MimirAttempt {outcome: 'reverted'}) RETURN a.id ORDER BY a.id DESC
}), 0) AS since
MATCH (t)<-[:OF]-(merge:MimirAttempt {outcome: 'merged'}) WHERE merge.id > since
WITH *, head(COLLECT {
  MATCH (t)<-[:OF]-(a:MimirAttempt {outcome: 'submitted'}) WHERE a.id < merge.id RETURN a ORDER BY a.id DESC
}) AS work
WHERE work.change IS NOT NULL
