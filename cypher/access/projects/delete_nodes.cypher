// Deletes up to $limit of the project's nodes with one label, and counts them.
MATCH (n:`<label>` {project: $project}) WHERE n.`<second>` IS NOT NULL AND n.`<last>` IS NOT NULL
WITH n LIMIT $limit
DETACH DELETE n
RETURN count(*) AS deleted
