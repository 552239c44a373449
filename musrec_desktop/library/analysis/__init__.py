"""Analysing the library's tracks, and storing the results."""
