// For each of $ids, the procedural memories about it, latest first. The id '' stands for nobody in particular.
UNWIND $ids AS about
CALL (about) {
  MATCH (m:MimirMemory {project: $project, kind: 'procedural', about: about})
  USING INDEX SEEK m:MimirMemory(project, kind, about)
  // @include memory/_current
  RETURN memory ORDER BY m.position DESC
}
RETURN memory
