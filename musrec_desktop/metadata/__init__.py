"""What files say: reading and writing their metadata, covers and playlist formats."""
