"""Keeps a project in step with a plan file."""
