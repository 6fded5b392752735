// Links symbols by their element ids: $rows holds pairs of a source and its targets.
UNWIND $rows AS row
MATCH (source) WHERE elementId(source) = row[0]
UNWIND row[1] AS id
MATCH (target) WHERE elementId(target) = id
CREATE (source)-[:REFERENCES]->(target)
