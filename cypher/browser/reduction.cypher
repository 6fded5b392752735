// Each task of $project with the bytes of its PM's and its worker's contexts, least reduced first.
// It adds the punctuation of JSON to the stored sizes, as mimir/core/contexts/metrics.py does for the server.
// `mimir browser reduction` opens this with its parameters and included files filled in.
// @include contexts/_surroundings
// @include contexts/_parts
WITH t, parts, files[..$maxFiles] AS files, dependencies[..$maxDependencies] AS dependencies,
  // What both contexts hold, worked out from the task's size as a node of a subgraph.
  t.nodeSize[0] + size('"taskId"') - size('"id","kind":"task"')
    - coalesce(size(',"verificationCriteria":') + t.verificationCriteriaSize[0], 0)
    + size(t.status + ',"priority":""' + t.priority)
    + size(',"attemptNumber":' + t.attemptNumber + ',"maxRetries":' + t.maxRetries)
    // The role has no stored size: four bytes a character, less what each shorter one saves.
    + CASE WHEN t.workerRole <> '' THEN reduce(
        bytes = size(',"workerRole":""') + 4 * size(t.workerRole), c IN split(t.workerRole, '') | bytes - CASE
          WHEN c IN ['"', '\\'] THEN 2 WHEN c < '\u0080' THEN 3 * size(c) WHEN c < '\u0800' THEN 2
          WHEN c <= '\ud7ff' OR '\ue000' <= c <= '\uffff' THEN 1 ELSE 0 END
      ) ELSE 0 END AS common
WITH t,
  common + size(',"fullSubgraph":{"nodes":[{"id":,"kind":"task"}]}') + t.idSize[0] + reduce(
    bytes = 0, part IN parts | bytes + part[2] + CASE
      WHEN part[0] = 'nodes' THEN part[1]
      WHEN part[0] = 'edges' THEN size(',"edges":[') + part[1] * size('{"source":,"type":"","target":},')
      WHEN part[0] IN ['files', 'dependencies', 'research', 'planningNotes', 'architectureDecisions', 'allFiles']
        THEN size(',"":[' + part[0]) + part[1]
      ELSE size(',"":' + part[0]) END
  ) AS pmBytes,
  common + coalesce(size(',"errorContext":') + t.errorContextSize[0], 0)
    + reduce(bytes = sign(size(files)) * size(',"files":['), f IN files | bytes + f.idSize[0] + 1)
    + reduce(bytes = sign(size(dependencies)) * size(',"dependencies":['), d IN dependencies | bytes + d.idSize[0] + 1)
    AS workerBytes
RETURN t.id AS task, t.title AS title, pmBytes, workerBytes,
  round((pmBytes - workerBytes) * 100.0 / pmBytes, 1) AS reductionPercent
ORDER BY reductionPercent, t.position
