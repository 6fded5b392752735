// What the Lucene $query matches, best first: $limit hits, after the first $skip.
CALL db.index.fulltext.queryNodes('mimir_search', $query, {skip: $skip, limit: $limit}) YIELD node AS n
WHERE n.project = $project
// @include work/subgraphs/_name
RETURN kind, id, n.title AS title,
       left(coalesce(n.text, CASE n.description WHEN '' THEN n.requirements ELSE n.description END), 200) AS excerpt
