// The indexed files that are at one of $paths, or whose text has one of $digests.
MATCH (c:MimirContent {project: $project}) WHERE c.path IS NOT NULL AND (c.path IN $paths OR c.sha256 IN $digests)
RETURN c.path AS path
