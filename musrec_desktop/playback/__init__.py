"""The queue, gain, counting plays, and the engine that decodes, mixes and plays."""
