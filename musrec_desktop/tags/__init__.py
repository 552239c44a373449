"""Descriptive tags: normalising, sources, merging and CSV."""
