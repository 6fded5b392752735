// Those of Mimir's own indexes that cannot be used yet.
SHOW INDEXES YIELD name, state WHERE name STARTS WITH 'mimir_' AND state = 'POPULATING' RETURN name
