"""What the owner played, skipped, loved and banned."""

from collections.abc import Mapping
from typing import NamedTuple

from musrec_desktop.library.database import Library

_PLAYED_AFTER_SECONDS = 240


class Listen(NamedTuple):
    track_id: int
    started_at: int  # seconds since 1970, UTC
    played: bool  # or else skipped
    chosen: bool = True  # by the owner, or else recommended


def counts_as_played(seconds_heard: float, duration: float) -> bool:
    """Half the track or four minutes, which is also Last.fm's rule."""
    return duration > 0 and seconds_heard >= min(duration / 2, _PLAYED_AFTER_SECONDS)


def record_listen(library: Library, listen: Listen) -> None:
    with library.writing() as db:
        db.execute(
            "INSERT INTO listens SELECT id, ?, ? FROM tracks WHERE id = ?",
            [listen.started_at, listen.played, listen.track_id],
        )
        if listen.played:
            db.execute("UPDATE tracks SET plays = plays + 1 WHERE id = ?", [listen.track_id])


def recent_listens(library: Library, count: int) -> list[Listen]:
    """Latest first."""
    query = "SELECT track_id, started_at, played FROM listens ORDER BY rowid DESC LIMIT ?"
    return [Listen(*row) for row in library.rows(query, [count])]


def set_opinions(library: Library, opinions: Mapping[int, int]) -> None:
    """An Opinion for each track id."""
    with library.writing() as db:
        db.conn.executemany("UPDATE tracks SET opinion = ?2 WHERE id = ?1", opinions.items())
