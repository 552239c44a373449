"""Files, CUE sheets and folders that could not be read."""

from collections import Counter
from typing import NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.library.analysis.analyses import discard_analyses
from musrec_desktop.library.database import Library
from musrec_desktop.library.scan.inventory import sheet_problems
from musrec_desktop.library.tracks import status_counts, tracks_with_status
from musrec_desktop.text import counted, shown_path

FAIR_SAMPLE = 10  # failed files, below which mass failure is only a warning
_MAX_ENDINGS = 5


class Problem(NamedTuple):
    path: str
    reason: str


def problems(library: Library) -> list[Problem]:
    reasons = library.setting("unreadable", {})
    reasons |= {shown_path(path): reason for path, reason in sheet_problems(library).items()}
    reasons |= {shown_path(t.address): t.problem for t in tracks_with_status(library, "failed")}
    return [Problem(*entry) for entry in reasons.items()]


def left_out(library: Library) -> str:
    """A sentence on the audio and video files that the last scan did not list, if any."""
    counts = Counter[str](library.setting("left out", {}))
    kinds = ", ".join(f"{count:,} {ending}" for ending, count in counts.most_common(_MAX_ENDINGS))
    more = " and others" * (len(counts) > _MAX_ENDINGS)
    files = counted(counts.total(), "video or other audio file")
    return f"Left out {files}: {kinds}{more}." if counts else ""


def summary(library: Library) -> str:
    """A sentence that counts the tracks by status. Raises UserError if most of many failed."""
    counts = status_counts(library)
    if not counts.total():
        return "No music files were found."
    warning = mass_failure(counts["failed"], counts["ready"])
    if warning and counts["failed"] >= FAIR_SAMPLE:
        raise UserError(warning)
    parts = ", ".join(f"{count:,} {status}" for status, count in counts.most_common())
    return warning or f"{counted(counts.total(), 'track')}: {parts}."


def mass_failure(failed: int, ready: int) -> str:
    """A warning if most of the files that were tried could not be read."""
    return (
        f"Most files could not be read: {failed:,} of {failed + ready:,} failed."
        if failed > ready
        else ""
    )


def retry_failed(library: Library) -> None:
    """Have the next scan try every unreadable file again."""
    discard_analyses(library, [track.id for track in tracks_with_status(library, "failed")])
