"""Stored conversations, and fitting one from a file."""
