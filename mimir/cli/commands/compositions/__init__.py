"""Compositions and presets."""
