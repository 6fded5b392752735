// Up to $limit of the project's keys whose ids follow $after, with the admins' if $admins.
MATCH (k:MimirKey) WHERE k.id > $after AND (k.project = $project OR ($admins AND k.project IS NULL))
// @include access/keys/_key
RETURN key ORDER BY k.id LIMIT $limit
