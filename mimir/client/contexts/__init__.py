"""Role-scoped contexts and their metrics."""
