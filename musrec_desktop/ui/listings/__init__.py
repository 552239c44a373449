"""What each page lists, worked out from a snapshot off the UI thread. Nothing here uses Qt."""
