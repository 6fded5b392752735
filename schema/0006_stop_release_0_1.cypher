// Stops a server of release 0.1.0 that is still running, and never looks for newer migrations. Each of its writes
// starts by adding 1 to the project's `writes`, which fails once that is no number. The count moves to `commits`.
MATCH (p:MimirProject) WHERE p.writes IS :: INTEGER NOT NULL
SET p.commits = coalesce(p.commits, p.writes), p.writes = false;
