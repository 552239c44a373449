"""Where the files that come with musrec are."""

from pathlib import Path

RESOURCES = Path(__file__).parent / "resources"
