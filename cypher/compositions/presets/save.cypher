// Makes the context preset $name if need be. A null $description keeps the one that it has.
MERGE (p:MimirPreset {project: $project, id: $name})
SET p.description = coalesce($description, p.description, '')
