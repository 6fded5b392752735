// `parts`: [field, items, bytes, tokens] for each field of the PM's context that another role's may lack or cut.
// It adds up stored sizes, so long research costs no more than short. mimir/core/contexts/metrics.py adds the punctuation.
WITH *, COLLECT {
  UNWIND [f IN files | ['files', f.idSize]]
    + [d IN dependencies | ['dependencies', d.idSize]]
    + [['errorContext', t.errorContextSize],
       // @fields SIZES
      ]
    + [s IN sources | [
        CASE s.kind WHEN 'planning' THEN 'planningNotes' WHEN 'decision' THEN 'architectureDecisions' ELSE 'research' END,
        s.size]]
    + [n IN nodes | ['nodes',
        CASE WHEN n IN tasks THEN [n.nodeSize[0] + size(n.status), n.nodeSize[1] + 1] ELSE n.leafSize END]]
    + [e IN edges | ['edges',
        [e[0].idSize[0] + size(e[1]) + e[2].idSize[0], e[0].idSize[1] + e[2].idSize[1]]]]
    AS part
  WITH part[0] AS field, part[1] AS size WHERE size IS NOT NULL
  WITH field, count(*) AS items, sum(size[0]) AS bytes, sum(size[1]) AS tokens
  RETURN [field, items, bytes, tokens]
} + COLLECT {
  MATCH (p:MimirProject {id: $project}) WHERE p.pathCount > 0
  RETURN ['allFiles', p.pathCount, p.pathBytes, p.pathTokens]
} AS parts
