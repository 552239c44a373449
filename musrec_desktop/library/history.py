"""What the owner played, skipped, loved and banned, and their ratings in blind tests."""

import json
from collections.abc import Iterable, Mapping, Sequence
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
            if (loved := opinions[track.id] == Opinion.LOVED) != (track.opinion == Opinion.LOVED):
                outbox.post(library, "love" if loved else "unlove", track)
    return {track.id: track.opinion for track in tracks}


def listening_stats(
    library: Library, track_ids: Sequence[int]
) -> list[tuple[int, int, int, float]]:
    """Id, skips, time of the last play, and rating, of those that were played, skipped or rated."""
    return library.rows(
        "SELECT id, count(played) - total(played), last_played, coalesce(own_rating, rating) AS r "
        "FROM tracks LEFT JOIN listens ON track_id = id WHERE (r OR played IS NOT NULL) "
        "AND id IN (SELECT value FROM json_each(?)) GROUP BY id",
        [json.dumps(track_ids)],
    ).fetchall()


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
