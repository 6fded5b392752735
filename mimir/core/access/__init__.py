"""Who may do what: projects, keys and roles."""
