// The node that the map `ref` names by kind and id, as `n`.
CALL (ref) {
  MATCH (n:MimirTask {project: $project, id: ref.id}) WHERE ref.kind = 'task' RETURN n
  UNION ALL
  MATCH (n:MimirFile {project: $project, path: ref.id}) WHERE ref.kind = 'file' RETURN n
  UNION ALL
  MATCH (n:MimirNote {project: $project, id: ref.id}) WHERE ref.kind = 'note' RETURN n
  UNION ALL
  MATCH (n:MimirSubgraph {project: $project, id: ref.id}) WHERE ref.kind = 'subgraph' RETURN n
}
