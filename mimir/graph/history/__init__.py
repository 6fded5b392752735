"""Commits, and the attempts that made them."""
