"""Reading the plays, ratings, loves and playlists that other programs keep or export."""
