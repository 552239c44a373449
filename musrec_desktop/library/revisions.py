"""What has changed in the library since a reader last looked."""

from collections.abc import Iterable
from typing import NamedTuple

from musrec_desktop.library.database import Library


class Changes(NamedTuple):
    revision: int  # ask with this next time
    track_ids: list[int]  # added, changed, analysed or forgotten
    tags_changed: bool


def latest_revision(library: Library) -> int:
    return int(library.value("SELECT latest FROM revision"))


def changes_since(library: Library, revision: int) -> Changes:
    latest, of_tags = library.rows("SELECT latest, of_tags FROM revision").fetchone()
    rows = library.rows("SELECT track_id FROM changed_tracks WHERE revision > ?", [revision])
    return Changes(latest, sorted(track_id for (track_id,) in rows), of_tags > revision)


def tags_revision(library: Library) -> int:
    return int(library.value("SELECT of_tags FROM revision"))


def mark_changed(library: Library, track_ids: Iterable[int]) -> None:
    """Have readers take these tracks up again, though their rows are the same."""
    with library.writing() as db:
        db.conn.executemany("UPDATE tracks SET plays = plays WHERE id = ?", zip(track_ids))
