"""Briefings, and reading more on request."""
