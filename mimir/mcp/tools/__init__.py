"""The tools that agents are offered."""
