// Up to $limit context presets whose names follow $after, or just the one called $name.
MATCH (p:MimirPreset {project: $project}) WHERE p.id > $after AND ($name IS NULL OR p.id = $name)
WITH p ORDER BY p.project, p.id LIMIT $limit
RETURN p {
  name: p.id, .description,
  files: COLLECT {
    MATCH (p)-[r:SHOWS]->(f:MimirFile) RETURN r {.view, .base, .slices, path: f.path} AS file ORDER BY r.position
  },
  missing: COLLECT {
    MATCH (p)-[r:SHOWS]->(f:MimirFile) WHERE NOT EXISTS { (f)-[:HAS_CONTENT]->() } RETURN f.path ORDER BY r.position
  }
} AS preset
