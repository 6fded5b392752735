// Each indexed path with the digest of its text, which is blank if it was not stored in $format.
MATCH (c:MimirContent {project: $project}) WHERE c.path IS NOT NULL
RETURN collect([c.path, CASE c.format WHEN $format THEN c.sha256 ELSE '' END]) AS digests
