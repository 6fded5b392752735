"""The files that the PM chooses for a task, and how much of each is shown."""
