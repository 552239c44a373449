"""Albums, artists and folders, and what a track's page shows beside its fields."""
