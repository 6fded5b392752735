// The $limit files that best match $clauses, the $tests best of the test files, and how many of the project's files match each clause.
// Lucene only finds the matches: its scores shift with other projects' text and with deleted documents.
MATCH (w:MimirWhitelist {project: $project, id: $project})
UNWIND range(0, size($clauses) - 1) AS at
WITH coalesce(w.fileCount, 0) AS files, at, $clauses[at] AS clause
CALL (clause) {
  CALL db.index.fulltext.queryNodes('mimir_code', clause.search) YIELD node
  RETURN collect(node) AS matches
}
WITH files, at, clause, matches, toFloat(size(matches)) AS n
WITH files, collect([at, size(matches)]) AS holders, collect({
  matches: matches,
  inText: clause.inText,
  // Whole numbers add up alike in any order.
  points: toInteger(1e6 * clause.weight * log(1 + (abs(files - n) + 0.5) / (n + 0.5)))
}) AS found
CALL (found) {
  UNWIND found AS clause
  WITH clause.matches AS matches, clause.points AS points, CASE WHEN clause.inText THEN clause.points ELSE 0 END AS inText
  UNWIND matches AS c
  WITH c, sum(points) AS points, sum(inText) AS inText
  // A long file holds more words by chance.
  WITH c, $standings[c.purpose] * (points - inText + inText / (0.5 + 0.5 * sqrt(c.termCount / 300.0))) AS score
  ORDER BY score DESC, c.path
  RETURN collect(c.path)[..$limit] AS paths, collect(CASE c.purpose WHEN 'test' THEN [c.path, score] END)[..$tests] AS tests
}
RETURN files, holders, paths, tests
