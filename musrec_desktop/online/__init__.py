"""Clients for Last.fm and ListenBrainz. Callers must have the user's consent."""
