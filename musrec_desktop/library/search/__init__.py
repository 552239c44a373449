"""Every track in memory, and the query language."""
