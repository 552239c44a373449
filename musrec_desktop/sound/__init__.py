"""A file in, vectors out."""
