"""A file in, vectors and descriptors out."""
