"""Dialogs. None of them blocks, and all show their text as it is."""
