// The PM's context of each of $taskIds, with its sizes.
// @include contexts/_surroundings
// @include contexts/_parts
RETURN t {
  taskId: t.id,
  files: [f IN files | f.path],
  dependencies: [d IN dependencies | d.id],
  errorContext: CASE WHEN t.errorContextSize IS NOT NULL THEN t {.feedback, .issues, .requiredFixes} END,
  research: [s IN sources WHERE s.kind = 'research' | s {.id, .title, .text}],
  planningNotes: [s IN sources WHERE s.kind = 'planning' | s {.id, .title, .text}],
  architectureDecisions: [s IN sources WHERE s.kind = 'decision' | s {.id, .title, .text}],
  allFiles: COLLECT {
    MATCH (f:MimirFile {project: $project}) WHERE f.path IS NOT NULL RETURN f.path ORDER BY f.path
  },
  fullSubgraph: {
    nodes: [{id: t.id, kind: 'task'}] + COLLECT {
      UNWIND nodes AS n
      // @include work/subgraphs/_name
      RETURN CASE WHEN n IN tasks
        THEN n {.id, kind: kind, .title, .status, .description, .requirements, .verificationCriteria}
        ELSE {id: id, kind: kind, title: coalesce(n.title, '')} END
    },
    edges: COLLECT {
      UNWIND edges AS e
      WITH e[0].id AS source, e[1] AS type, coalesce(e[2].id, e[2].path) AS target
      RETURN {source: source, type: type, target: target} ORDER BY source, type, target
    }
  },
  // @fields PM
} AS context, parts, cut
