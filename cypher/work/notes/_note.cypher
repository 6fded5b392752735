// Note `n` as `note`, if $view may see it.
WITH * WHERE $view = 'PM' OR $view IN n.sharedWith
WITH *, n {
  .id, .kind, .title, .text, .sharedWith, .tasks, .paths, .position, .version,
  source: CASE $view WHEN 'PM' THEN n.source END,
  superseded: CASE $view WHEN 'PM' THEN n.superseded END,
  metadata: CASE $view WHEN 'PM' THEN n.metadata END,
  createdAt: toString(n.createdAt),
  updatedAt: toString(n.updatedAt)
} AS note
