// Links symbols by their element ids. Each of $rows is a source, a type of relationship and a target.
UNWIND $rows AS row
MATCH (source) WHERE elementId(source) = row[0]
MATCH (target) WHERE elementId(target) = row[2]
FOREACH (_ IN CASE row[1] WHEN 'EXTENDS' THEN [1] END | CREATE (source)-[:EXTENDS]->(target))
FOREACH (_ IN CASE row[1] WHEN 'IMPLEMENTS' THEN [1] END | CREATE (source)-[:IMPLEMENTS]->(target))
FOREACH (_ IN CASE row[1] WHEN 'OVERRIDES' THEN [1] END | CREATE (source)-[:OVERRIDES]->(target))
