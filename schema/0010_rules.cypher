// A briefing reads a project's rules without reading its other notes.
CREATE INDEX mimir_note_kind IF NOT EXISTS FOR (n:MimirNote) ON (n.project, n.kind);
