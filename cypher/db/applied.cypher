// The migrations that the database has, and the release that applied each.
MATCH (m:MimirMigration) RETURN m.id AS id, m.release AS release
