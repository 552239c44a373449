"""What the owner played, skipped, loved, banned and rated, and their answers in blind tests."""

import json
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from musrec_desktop.library.database import IN_IDS, Library
from musrec_desktop.library.fields import Opinion
from musrec_desktop.library.stand_ins import (
    first_stand_ins,
    links_to,
    links_to_heirs,
    with_stand_ins,
)
from musrec_desktop.library.tracks import tracks_by_id
from musrec_desktop.library.undo import Done, Edit
from musrec_desktop.online import outbox

PLAYED_AFTER_SECONDS = 240  # or after half of the track, if that is sooner
_OWN_OPINION = "SELECT own_opinion FROM tracks WHERE id = ?"
_OWN_STARS = "SELECT own_rating * 5 FROM tracks WHERE id = ?"

_Values = Mapping[int, Any]  # by track id


class Listen(NamedTuple):
    track_id: int
    started_at: int  # seconds since 1970, UTC
    played: bool  # or else skipped
    chosen: bool = True  # by the owner, or else recommended


def record_listen(library: Library, listen: Listen) -> None:
    """Store a play or a skip. A play replaces a "last played" that a wrong clock put ahead."""
    with library.writing() as db:
        values = listen._asdict() | {"now": int(time.time())}
        db.execute(
            "INSERT INTO listens SELECT id, :started_at, :played FROM tracks WHERE id = :track_id",
            values,
        )
        db.execute(
            "UPDATE tracks SET plays = plays + :played, skips = skips + NOT :played, last_played = "
            "max(last_played * (last_played <= :now), min(:started_at, :now) * :played) "
            "WHERE id = :track_id",
            values,
        )
        if listen.played:
            for track in tracks_by_id(library, [listen.track_id]):
                outbox.post(
                    library, "scrobble", track, started_at=listen.started_at, chosen=listen.chosen
                )


def record_play_once(library: Library, play: Listen) -> None:
    """Store a play that another device reports, unless it has been reported before.

    A track cannot be played twice in the time that one play takes to count.
    """
    with library.writing():
        for track in tracks_by_id(library, [play.track_id]):
            copies = [track.id, *(link.track_id for link in links_to(library, track.id))]
            apart = min(track.duration / 2, PLAYED_AFTER_SECONDS)
            if not library.value(
                f"SELECT 1 FROM listens WHERE played AND track_id {IN_IDS} "
                "AND abs(started_at - ?) <= ?",
                [json.dumps(copies), play.started_at, apart],
            ):
                record_listen(library, play)


def recent_listens(library: Library, count: int) -> list[Listen]:
    """The latest listens, imported ones included, each under the track that is listed for it."""
    rows = library.rows(
        "SELECT track_id, started_at, played, rowid FROM listens WHERE started_at <= ?1 "
        "UNION ALL SELECT track_id, started_at, 1, 0 FROM imported_listens WHERE started_at <= ?1 "
        "ORDER BY 2 DESC, 4 DESC LIMIT ?2",
        [int(time.time()), count],
    ).fetchall()
    listed = first_stand_ins(library, [row[0] for row in rows])
    return [Listen(track_id, *row[1:3]) for track_id, row in zip(listed, rows, strict=True)]


def set_opinions(library: Library, opinions: Mapping[int, int | None]) -> Mapping[int, int | None]:
    """Set an Opinion for each track id; None lets an imported love stand again.

    Returns those that they replace.
    """
    replaced = {}
    with library.writing() as db:
        before = {track.id: track.opinion for track in tracks_by_id(library, opinions)}
        for track_id, opinion in opinions.items():
            replaced[track_id] = library.value(_OWN_OPINION, [track_id])
            db.execute("UPDATE tracks SET own_opinion = ? WHERE id = ?", [opinion, track_id])
            _note_liking(library, track_id, opinion == Opinion.LOVED)
        for track in tracks_by_id(library, before):
            if (loved := track.opinion == Opinion.LOVED) != (before[track.id] == Opinion.LOVED):
                outbox.post(library, "love" if loved else "unlove", track)
    return replaced


def set_stars(library: Library, stars: Mapping[int, float | None]) -> Mapping[int, float | None]:
    """Set up to 5 stars for each track id; None lets the imported or file's rating stand.

    Returns those that they replace.
    """
    replaced = {}
    with library.writing() as db:
        for track_id, count in stars.items():
            replaced[track_id] = library.value(_OWN_STARS, [track_id])
            db.execute("UPDATE tracks SET own_rating = ? / 5.0 WHERE id = ?", [count, track_id])
            _note_liking(library, track_id, bool(count))
    return replaced


def liked_since(library: Library, since: int) -> list[int]:
    """Ids of the tracks that were loved or rated after this time."""
    query = "SELECT id FROM tracks WHERE liked_at > 0 AND liked_at > ?"  # as its index has it
    return list(with_stand_ins(library, [one for (one,) in library.rows(query, [since])]))


def _note_liking(library: Library, track_id: int, is_liked: bool) -> None:
    if is_liked:
        library.rows("UPDATE tracks SET liked_at = ? WHERE id = ?", [int(time.time()), track_id])


class Rating(NamedTuple):
    method: str
    rating: int
    knew: bool


def add_ratings(library: Library, ratings: Iterable[Rating]) -> None:
    with library.writing() as db:
        db.conn.executemany("INSERT INTO blind_ratings VALUES (?, ?, ?)", ratings)


def all_ratings(library: Library) -> list[Rating]:
    return [Rating(*row) for row in library.rows("SELECT * FROM blind_ratings")]


def toggle_opinion(track_ids: Sequence[int], opinion: Opinion) -> Edit[bool]:
    """Give these tracks the opinion or, if all have it, take it away. True if it was given."""

    def edit(library: Library) -> Done[bool]:
        with library.writing():
            all_have_it = all(
                track.opinion == opinion for track in tracks_by_id(library, track_ids)
            )
            wanted = dict.fromkeys(track_ids, Opinion.NONE if all_have_it else opinion)
            return Done(not all_have_it, _setting(set_opinions, _OWN_OPINION, wanted)(library).undo)

    return edit


def rate(track_ids: Sequence[int], stars: int) -> Edit[None]:
    """An edit that gives from 1 to 5 stars, or 0 for no rating, whatever the files say."""
    return _setting(set_stars, _OWN_STARS, dict.fromkeys(track_ids, stars))


def _setting(
    write: Callable[[Library, _Values], _Values],
    query: str,
    wanted: _Values,
    undone: _Values | None = None,
) -> Edit[None]:
    """An edit that writes these values. `query` reads one, and `undone` has those that they undo.

    If a track has been forgotten since, an undo reaches each heir that still has its value.
    """

    def edit(library: Library) -> Done[None]:
        with library.writing():
            inherited = {
                link.stand_in_id: wanted[track_id]
                for track_id, links in links_to_heirs(library, wanted).items()
                for link in links
                if undone and library.value(query, [link.stand_in_id]) == undone[track_id]
            }
            values = {**inherited, **wanted}
            return Done(None, _setting(write, query, write(library, values), values))

    return edit


def save_blind_ratings(library: Library, method: str, answers: Sequence[tuple[int, bool]]) -> None:
    """Store a round's answers: each a rating, and whether the listener knew the track."""
    add_ratings(library, [Rating(method, *answer) for answer in answers])
