"""The files that a task, a conversation or a preset shows."""
