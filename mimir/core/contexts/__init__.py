"""A task as each role may see it, and how much smaller that is than the PM's view."""
