"""The queue, gain, and counting plays."""
