"""Lists of tracks from a model, and the rules that they obey."""
