"""Carrying history between a stretch of music and the tracks that it is cut into.

`summarise` leaves the parts their own history, and `spread` gives them only what the whole has
gained beyond that summary. So a CUE sheet that goes and comes back changes nothing.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from musrec_desktop.library.corrections import correct, corrections_of, uncorrected
from musrec_desktop.library.database import Library
from musrec_desktop.library.file_writes import State
from musrec_desktop.library.playlists import read_playlist, save_playlist

_PARTS = "(SELECT value FROM json_each(:parts))"
_COUNTS = ("plays", "imported_plays", "imported_skips")
_TIMES = ("last_played", "liked_at")
_VERDICTS = ("opinion", "imported_love")
_RATINGS = ("own_rating", "imported_rating")  # NULL where there is none
_FIELDS_OF_ONE_TRACK = ("title", "number", "bpm")


def _each(columns: Sequence[str], pattern: str) -> str:
    return ", ".join(pattern.format(column) for column in columns)


_SUMMARY = f"""(
    SELECT min(added_at) AS added_at,
        {_each(_COUNTS + _TIMES + _VERDICTS + _RATINGS, "max({0}) AS {0}")}
    FROM tracks WHERE id IN {_PARTS}
) AS parts"""
_SPREAD = f"""
UPDATE tracks SET added_at = min(tracks.added_at, whole.added_at),
    {_each(_COUNTS, "{0} = tracks.{0} + max(0, whole.{0} - parts.{0})")},
    {_each(_TIMES, "{0} = iif(whole.{0} > parts.{0}, whole.{0}, tracks.{0})")},
    {_each(_VERDICTS, "{0} = iif(whole.{0} IN (0, parts.{0}), tracks.{0}, whole.{0})")},
    {_each(_RATINGS, "{0} = coalesce(nullif(whole.{0}, parts.{0}), tracks.{0})")}
FROM tracks AS whole, {_SUMMARY} WHERE whole.id = :whole AND tracks.id IN {_PARTS}"""
_SUMMARISE = f"""
UPDATE tracks SET added_at = min(tracks.added_at, parts.added_at),
    {_each(_COUNTS + _TIMES, "{0} = max(tracks.{0}, parts.{0})")},
    {_each(_VERDICTS, "{0} = iif(tracks.{0}, tracks.{0}, parts.{0})")},
    {_each(_RATINGS, "{0} = coalesce(tracks.{0}, parts.{0})")}
FROM {_SUMMARY} WHERE id = :whole"""


def spread(library: Library, whole: int, parts: Sequence[int]) -> None:
    """Each part was played, loved and tagged with the whole, which is then forgotten."""
    db, ids = library.db, {"whole": whole, "parts": json.dumps(parts), "first": parts[0]}
    db.execute(_SPREAD, ids)
    db.execute(
        "REPLACE INTO owner_tags SELECT part.value, tag.key, name, accepted "
        "FROM owner_tags AS tag, json_each(:parts) AS part "
        "WHERE track_id = :whole AND (tag.key, accepted) NOT IN "
        f"(SELECT key, accepted FROM owner_tags WHERE track_id IN {_PARTS})",
        ids,
    )
    for table in ("listens", "imported_listens"):
        db.execute(f"UPDATE OR IGNORE {table} SET track_id = :first WHERE track_id = :whole", ids)
    # A genre that musrec wrote to the image must not pass for evidence in any part.
    db.execute(
        "INSERT INTO file_writes (batch, track_id, written, replaced, own_genres, state) "
        "SELECT DISTINCT batch, part.value, written, replaced, own_genres, "
        f"iif(part.value = :first, state, {State.UNDONE}) "
        "FROM file_writes, json_each(:parts) AS part WHERE track_id = :whole",
        ids,
    )
    _spread_corrections(library, whole, parts)
    _rewrite_playlists(library, [whole], lambda entries: _expanded(entries, whole, parts))
    db.execute("UPDATE tracks SET successor_id = id WHERE successor_id = :whole", ids)
    db.execute("DELETE FROM tracks WHERE id = :whole", ids)


def summarise(library: Library, parts: Sequence[int], whole: int) -> None:
    """The whole shows the most that is true of any part, and stands in for them in playlists."""
    db, ids = library.db, {"whole": whole, "parts": json.dumps(parts)}
    db.execute(_SUMMARISE, ids)
    db.execute(
        "INSERT OR IGNORE INTO owner_tags SELECT :whole, key, name, max(accepted) FROM owner_tags "
        f"WHERE track_id IN {_PARTS} GROUP BY key",
        ids,
    )
    db.execute(f"UPDATE file_writes SET track_id = :whole WHERE track_id IN {_PARTS}", ids)
    shared = set.intersection(*(set(corrections_of(library, part).items()) for part in parts))
    correct(library, whole, {f: value for f, value in shared if f not in _FIELDS_OF_ONE_TRACK})
    _rewrite_playlists(library, parts, lambda entries: _with_whole(entries, whole, parts))


def _spread_corrections(library: Library, whole: int, parts: Sequence[int]) -> None:
    """Only of fields on which the parts agree: a compilation's artists stay as they are."""
    own = [uncorrected(library, part) for part in parts]
    values = {
        field: value
        for field, value in corrections_of(library, whole).items()
        if field not in _FIELDS_OF_ONE_TRACK and len({getattr(one, field) for one in own}) == 1
    }
    for part in parts:
        correct(library, part, values)


def _rewrite_playlists(
    library: Library, holding: Sequence[int], rewrite: Callable[[Sequence[int]], Iterator[int]]
) -> None:
    query = f"SELECT DISTINCT playlist_id FROM playlist_tracks WHERE track_id IN {_PARTS}"
    for (playlist_id,) in library.db.execute(query, {"parts": json.dumps(holding)}).fetchall():
        playlist = read_playlist(library, playlist_id)
        save_playlist(library, playlist._replace(track_ids=tuple(rewrite(playlist.track_ids))))


def _with_whole(entries: Sequence[int], whole: int, parts: Sequence[int]) -> Iterator[int]:
    for entry, following in pairwise([*entries, 0]):
        yield entry
        if entry in parts and following not in (whole, *parts):
            yield whole


def _expanded(entries: Sequence[int], whole: int, parts: Sequence[int]) -> Iterator[int]:
    for before, entry in pairwise([0, *entries]):
        if entry != whole:
            yield entry
        elif before not in parts:  # or else it only stood in for them
            yield from parts
