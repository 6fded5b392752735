// Records migration $id as begun by $release, and as applied if it is $done.
MERGE (m:MimirMigration {id: $id}) ON CREATE SET m.release = $release
SET m.at = coalesce(m.at, CASE WHEN $done THEN datetime() END)
