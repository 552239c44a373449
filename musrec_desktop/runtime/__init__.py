"""Worker processes, background threads, and how a job reports its progress."""
