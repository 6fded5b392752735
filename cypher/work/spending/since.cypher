// The attempts that ended after $since, or at any time, in that order, each with its task's title and status.
MATCH (t:MimirTask {project: $project})<-[:OF]-(a:MimirAttempt) USING INDEX SEEK t:MimirTask(project, id)
WHERE t.id IS NOT NULL AND a.endedAt >= coalesce(datetime($since), a.endedAt)
WITH t, a ORDER BY a.endedAt, a.id
// @include work/spending/_ended
RETURN attempt, left(t.title, 200) AS title, t.status AS status
