// The retired identities of the project's keys named $name.
MATCH (k:MimirKey {name: $name, retired: true}) WHERE coalesce(k.project, $project) = $project
RETURN DISTINCT coalesce(k.identity, k.name) AS identity
