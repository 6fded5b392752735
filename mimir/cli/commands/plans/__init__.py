"""Import, export, sync and planning."""
