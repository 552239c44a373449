"""Correcting tracks, and writing to music files."""
