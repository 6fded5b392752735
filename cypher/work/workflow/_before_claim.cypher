// Takes the lock of project `p`, as access/projects/lock does. There is no row after this if request $receipt has
// been carried out before, or if a release has migrated the store past $migration.
MATCH (p:MimirProject {id: $project}) WHERE coalesce(p.commits, 1) > 0
SET p.commits = coalesce(p.commits, 1) + 1
WITH p WHERE NOT EXISTS { MATCH (:MimirReceipt {project: $project, id: $receipt}) }
  AND NOT EXISTS { MATCH (m:MimirMigration) WHERE m.id > $migration }
