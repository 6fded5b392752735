// The project's whitelist, and what its scans must skip as private.
OPTIONAL MATCH (w:MimirWhitelist {project: $project, id: $project})
OPTIONAL MATCH (p:MimirProject {id: $project})
RETURN {
  testCommand: w.testCommand,
  root: w.root, checkout: w.checkout, include: w.include, exclude: w.exclude, skipped: w.skipped,
  fileCount: w.fileCount, lineCount: w.lineCount, symbolCount: w.symbolCount, complete: w.complete,
  indexedAt: toString(w.indexedAt), commit: CASE WHEN w.complete THEN w.commit END,
  rescan: w.rescan, rescanAt: toString(w.rescanAt), staleSources: w.staleSources,
  privateFiles: p.privateFiles,
  privateDigests: COLLECT {
    MATCH (n:MimirNote {project: $project}) WHERE n.id IS NOT NULL AND n.privateDigest IS NOT NULL
    RETURN DISTINCT n.privateDigest
  }
} AS whitelist
