// The paths that were added by hand.
MATCH (f:MimirFile {project: $project}) WHERE f.path IS NOT NULL AND f.kept
RETURN f.path AS path ORDER BY path
