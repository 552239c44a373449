"""Background work: threads drive it and worker processes do it."""
