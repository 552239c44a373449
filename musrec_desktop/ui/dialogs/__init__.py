"""Dialogs. None blocks the event loop, and all show users' text as plain text."""
