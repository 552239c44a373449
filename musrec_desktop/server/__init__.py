"""Serving the library to phones and other players, over the OpenSubsonic API."""
