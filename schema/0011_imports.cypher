// One record for each file that has been imported.
CREATE CONSTRAINT mimir_import_id IF NOT EXISTS FOR (n:MimirImport) REQUIRE (n.project, n.id) IS UNIQUE;
