// The migrations that the database has or is being given, and the release that began each.
MATCH (m:MimirMigration) RETURN m.id AS id, m.release AS release, m.at IS NOT NULL AS done ORDER BY id
