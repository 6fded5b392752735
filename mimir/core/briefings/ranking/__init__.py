"""Finds the code that a task is most likely to need, from the task's text alone."""
