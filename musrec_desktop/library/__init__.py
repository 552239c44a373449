"""The music files and the SQLite library that describes them."""
