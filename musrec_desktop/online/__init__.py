"""Clients for Last.fm and ListenBrainz. Callers must have the user's consent.

To add a service, implement `client.Client` and list it in `services.SERVICES`.
"""
