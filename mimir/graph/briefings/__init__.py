"""Gathers what goes into a briefing."""
