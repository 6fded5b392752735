"""Tasks, the notes and files around them, and running agents on them."""
