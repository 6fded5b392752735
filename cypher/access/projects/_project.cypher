// Project `p` as `project`.
WITH *, p {
  .id, .title, .description, .review, .approveMerges, .allowFileOverlap, .defaultView, .version, .fingerprints,
  privateFiles: CASE $view WHEN 'PM' THEN p.privateFiles END,
  metadata: CASE $view WHEN 'PM' THEN p.metadata END,
  createdAt: toString(p.createdAt)
} AS project
