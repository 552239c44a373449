"""Copying a playlist with its music to a phone or another folder."""
