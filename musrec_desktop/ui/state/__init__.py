"""What the views share: the library, the player and the background work."""
