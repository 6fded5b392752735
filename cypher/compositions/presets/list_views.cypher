// Up to $limit view presets whose names follow $after.
MATCH (p:MimirViewPreset {project: $project}) WHERE p.id > $after
WITH p ORDER BY p.project, p.id LIMIT $limit
RETURN p {name: p.id, .pattern, .view, .base, .slices} AS preset
