"""The state that views share: the open library, covers and the current route."""
