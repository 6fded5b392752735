// Takes from the nodes with the label what release 0.1.0 kept of their last import: a digest of each field.
MATCH (n:`<label>` {project: $project}) USING INDEX SEEK n:`<label>`(project, id)
WHERE n.id IS NOT NULL AND n['imported'] IS NOT NULL
WITH n, n['imported'] AS digests
SET n += {imported: null}
RETURN n.id AS id, digests
