"""Reads git's history for the graph, and asks the graph about it."""
