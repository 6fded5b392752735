// Links files and symbols to symbols, by element ids. Each of $rows is a source, properties and targets.
UNWIND $rows AS row
MATCH (source) WHERE elementId(source) = row[0]
UNWIND row[2] AS id
MATCH (target) WHERE elementId(target) = id
CREATE (source)-[link:REFERENCES]->(target) SET link = row[1]
