// Records migration $id as applied by $release.
MERGE (m:MimirMigration {id: $id}) ON CREATE SET m.release = $release, m.at = datetime()
