"""Stored and smart playlists, and their files."""
