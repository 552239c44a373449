"""Mixes from a description in English: words, to criteria, to a cost for each track, to a list."""
