"""Features in, a model out: the thesis's methods, `best`, and refitting."""
