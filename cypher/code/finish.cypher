// Records the end of a scan, with the files that it $skipped.
MATCH (c:MimirContent {project: $project}) WHERE c.path IS NOT NULL
WITH count(c) AS files, sum(c.lineCount) AS lines, sum(c.symbolCount) AS symbols
MERGE (w:MimirWhitelist {project: $project, id: $project})
SET w.fileCount = files, w.lineCount = lines, w.symbolCount = symbols,
    w.skipped = $skipped, w.indexedAt = $now, w.complete = true, w.commit = null
