"""Finding the copies of each recording, choosing the best, and hiding or trashing the others."""
