"""The SQLite library: its schema, fields, backups, scanning, searching and browsing."""
