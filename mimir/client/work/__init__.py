"""Tasks, the notes and files around them, and the workflow that moves them."""
