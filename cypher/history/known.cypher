// The commits that are stored as part of the repository's history: those among $ids, or with no $ids all.
MATCH (c:MimirCommit {project: $project}) USING INDEX SEEK c:MimirCommit(project, id)
WHERE c.id IS NOT NULL AND c.accepted AND c.message IS NOT NULL AND ($ids IS NULL OR c.id IN $ids)
RETURN collect(c.id) AS ids
