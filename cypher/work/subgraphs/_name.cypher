// The `kind` and `id` of node `n`.
WITH *, coalesce(n.id, n.path) AS id,
  CASE WHEN n:MimirTask THEN 'task' WHEN n:MimirFile THEN 'file' WHEN n:MimirNote THEN 'note' ELSE 'subgraph' END AS kind
