"""Finding files, and matching them to those that the library knows."""
