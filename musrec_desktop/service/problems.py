"""Files and folders that could not be read."""

from typing import NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.library.tracks import status_counts, tracks_with_status
from musrec_desktop.text import counted, shown_path


class Problem(NamedTuple):
    path: str
    reason: str


def problems(library: Library) -> list[Problem]:
    unreadable = [Problem(*entry) for entry in library.setting("unreadable", {}).items()]
    failed = tracks_with_status(library, "failed")
    return unreadable + [Problem(shown_path(track.path), track.problem) for track in failed]


def summary(library: Library) -> str:
    counts = status_counts(library)
    if not counts.total():
        return "No music files were found."
    if counts["failed"] > counts["ready"] + counts["pending"]:
        files = counted(counts.total() - counts["offline"], "file")
        return f"MOST FILES COULD NOT BE READ: {counts['failed']:,} of {files} failed."
    parts = ", ".join(f"{count:,} {status}" for status, count in counts.most_common())
    return f"{counted(counts.total(), 'track')}: {parts}."
