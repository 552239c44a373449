"""The queue, and the engine that decodes, mixes and plays."""
