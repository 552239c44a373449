"""The recommendation methods, each of which turns features into an embedding."""
