"""The SQLite library: its schema, tracks, history and playlists."""
