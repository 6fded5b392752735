"""The code index."""
