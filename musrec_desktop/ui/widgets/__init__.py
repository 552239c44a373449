"""Colours, icons and small widgets that know nothing of the library."""
