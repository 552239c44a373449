"""What the owner played, skipped, loved, banned and rated, and their answers in blind tests."""

import time
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from musrec_desktop.library import outbox
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Opinion
from musrec_desktop.library.tracks import tracks_by_id
from musrec_desktop.metadata.names import song_name


class Listen(NamedTuple):
    track_id: int
    started_at: int  # seconds since 1970, UTC
    played: bool  # or else skipped
    chosen: bool = True  # by the owner, or else recommended


def record_listen(library: Library, listen: Listen) -> None:
    with library.writing() as db:
        db.execute(
            "INSERT INTO listens SELECT id, ?, ? FROM tracks WHERE id = ?",
            [listen.started_at, listen.played, listen.track_id],
        )
        # Also for a skip, so that the track counts as changed.
        db.execute(
            "UPDATE tracks SET plays = plays + ?, last_played = max(last_played, ?) WHERE id = ?",
            [listen.played, listen.started_at * listen.played, listen.track_id],
        )
        if listen.played:
            for track in tracks_by_id(library, [listen.track_id]):
                outbox.post(
                    library, "scrobble", track, started_at=listen.started_at, chosen=listen.chosen
                )


def recent_listens(library: Library, count: int) -> list[Listen]:
    """Latest first."""
    query = "SELECT track_id, started_at, played FROM listens ORDER BY rowid DESC LIMIT ?"
    return [Listen(*row) for row in library.rows(query, [count])]


def set_opinions(library: Library, opinions: Mapping[int, int]) -> Mapping[int, int]:
    """An Opinion for each track id. Returns those that they replace."""
    with library.writing() as db:
        tracks = tracks_by_id(library, opinions)
        for track in tracks:
            db.execute("UPDATE tracks SET opinion = ? WHERE id = ?", [opinions[track.id], track.id])
            _note_liking(library, track.id, opinions[track.id] == Opinion.LOVED)
            if (loved := opinions[track.id] == Opinion.LOVED) != (track.opinion == Opinion.LOVED):
                outbox.post(library, "love" if loved else "unlove", track)
    return {track.id: track.opinion for track in tracks}


def set_stars(library: Library, stars: Mapping[int, float | None]) -> Mapping[int, float | None]:
    """Up to 5 for each track id; None lets the imported or the file's rating stand again.

    Returns those that they replace.
    """
    replaced = {}
    with library.writing() as db:
        for track_id, count in stars.items():
            query = "SELECT own_rating * 5 FROM tracks WHERE id = ?"
            replaced[track_id] = library.value(query, [track_id])
            db.execute("UPDATE tracks SET own_rating = ? / 5.0 WHERE id = ?", [count, track_id])
            _note_liking(library, track_id, bool(count))
    return replaced


def liked_since(library: Library, since: int) -> list[int]:
    """Ids of the tracks that were loved or rated after this time."""
    query = "SELECT id FROM tracks WHERE liked_at > 0 AND liked_at > ?"  # as its index has it
    return [track_id for (track_id,) in library.rows(query, [since])]


def _note_liking(library: Library, track_id: int, is_liked: bool) -> None:
    if is_liked:
        library.rows("UPDATE tracks SET liked_at = ? WHERE id = ?", [int(time.time()), track_id])


def store_lastfm_history(library: Library, songs: Iterable[tuple[str, str, int, bool]]) -> None:
    """Artist, title, plays and love from the user's Last.fm profile."""
    rows = [
        (name, plays, loved)
        for artist, title, plays, loved in songs
        if (name := song_name(artist, title))
    ]
    with library.writing() as db:
        db.execute("DELETE FROM outside_taste")
        db.conn.executemany("INSERT INTO outside_taste VALUES (?, ?, ?)", rows)


def lastfm_history(library: Library) -> list[tuple[str, int, bool]]:
    """A song's name, its plays, and whether it is loved."""
    return library.rows(
        "SELECT subject, sum(plays), max(loved) FROM outside_taste GROUP BY subject"
    ).fetchall()


class Rating(NamedTuple):
    method: str
    rating: int
    knew: bool


def add_ratings(library: Library, ratings: Iterable[Rating]) -> None:
    with library.writing() as db:
        db.conn.executemany("INSERT INTO blind_ratings VALUES (?, ?, ?)", ratings)


def all_ratings(library: Library) -> list[Rating]:
    return [Rating(*row) for row in library.rows("SELECT * FROM blind_ratings")]
