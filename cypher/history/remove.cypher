// Deletes commits $ids, but for those that an attempt made.
UNWIND $ids AS id
MATCH (c:MimirCommit {project: $project, id: id}) USING INDEX SEEK c:MimirCommit(project, id)
WHERE NOT EXISTS { (c)<-[:MADE]-() }
DETACH DELETE c
RETURN count(*) AS removed
