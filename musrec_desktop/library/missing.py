"""Tracks whose files are offline or deleted: counting, linking and forgetting them."""

import json
from collections.abc import Collection
from typing import NamedTuple

from musrec_desktop.library.corrections import correct, corrections_of, show_corrections
from musrec_desktop.library.database import Library
from musrec_desktop.library.playlists import replace_with_stand_ins
from musrec_desktop.library.stand_ins import IN_IDS, Link, combined_history, precedence

_IS_MISSING = "presence IN ('offline', 'deleted')"
_TRACKS = "FROM tracks JOIN files ON files.id = file_id JOIN roots ON roots.id = root_id"
# What the owner misses: a track with a stand-in still plays, and a retired one was never a file.
_IS_LOST = f"""{_IS_MISSING} AND retired_from IS NULL
    AND NOT EXISTS (SELECT 1 FROM stand_ins WHERE track_id = tracks.id)"""
_HISTORY_COLUMNS = (
    "plays", "skips", "imported_plays", "imported_skips", "imported_love", "liked_at", "added_at",
    "last_played", "own_opinion", "own_rating", "imported_rating",
)  # fmt: skip


class MissingTracks(NamedTuple):
    folder: bytes
    offline: int
    deleted: int


def missing_by_root(library: Library) -> list[MissingTracks]:
    """The number of missing tracks that nothing stands in for, in each root that has any."""
    rows = library.rows(
        "SELECT roots.path, sum(presence = 'offline'), sum(presence = 'deleted') "
        f"{_TRACKS} WHERE {_IS_LOST} GROUP BY roots.path"
    )
    return list(map(MissingTracks._make, rows))


def has_missing_tracks(library: Library) -> bool:
    return bool(library.value(f"SELECT 1 FROM files WHERE {_IS_MISSING}"))


def set_links(library: Library, links: Collection[Link]) -> set[Link]:
    """Make these the links of the missing tracks, and return those that are new."""
    with library.writing() as db:
        # Another scan may have found a file, or forgotten it, since the links were chosen.
        presence = dict(library.rows(f"SELECT tracks.id, presence {_TRACKS}"))
        wanted = {
            link
            for link in links
            if presence.get(link.track_id) in ("offline", "deleted")
            and link.stand_in_id in presence
        }
        query = "SELECT stand_ins.* FROM stand_ins JOIN tracks ON id = track_id"
        stored = set(map(Link._make, library.rows(query)))
        _unlink(library, stored - wanted)
        db.conn.executemany("INSERT INTO stand_ins VALUES (?, ?, ?, ?, ?)", wanted - stored)
        _show_linked_corrections(library, wanted - stored)
    return wanted - stored


def unlink_returned(library: Library) -> None:
    """Remove the links of tracks that are no longer missing."""
    with library.writing():
        rows = library.rows(
            "SELECT stand_ins.* FROM stand_ins CROSS JOIN tracks ON tracks.id = track_id "
            f"JOIN files ON files.id = file_id WHERE NOT {_IS_MISSING}"
        )
        _unlink(library, list(map(Link._make, rows)))


def forget_tracks(library: Library, folder: bytes) -> int:
    """Forget the missing tracks whose paths start with `folder`.

    Each one's history moves to its stand-in. Returns the number that had none.
    """
    inside = "substr(CAST(roots.path || files.path AS BLOB), 1, ?) = ?"
    with library.writing() as db:
        rows = library.rows(
            f"SELECT tracks.id, file_id, {_IS_LOST} {_TRACKS} WHERE {_IS_MISSING} AND {inside}",
            [len(folder), folder],
        ).fetchall()
        track_ids = [track_id for track_id, _, _ in rows]
        heirs = library.rows(
            f"SELECT DISTINCT stand_in_id FROM stand_ins WHERE track_id {IN_IDS} "
            "AND track_id IN (SELECT track_id FROM corrections)",
            [json.dumps(track_ids)],
        )
        corrections = {heir: corrections_of(library, heir) for (heir,) in heirs.fetchall()}
        _move_history_to_stand_ins(library, track_ids)
        db.execute(f"DELETE FROM files WHERE id {IN_IDS}", [json.dumps([row[1] for row in rows])])
        for heir, values in corrections.items():
            correct(library, heir, values)
    return sum(is_lost for _, _, is_lost in rows)


def _move_history_to_stand_ins(library: Library, track_ids: list[int]) -> None:
    db = library.db
    db.execute("CREATE TEMP TABLE forgotten (id INTEGER PRIMARY KEY)")
    db.conn.executemany("INSERT INTO forgotten VALUES (?)", zip(track_ids))
    chosen = "+link.track_id IN forgotten"  # the + keeps SQLite from searching by this list
    db.execute(f"CREATE TEMP TABLE combined AS {combined_history(chosen)}")
    assignments = ", ".join(f"{column} = combined.{column}" for column in _HISTORY_COLUMNS)
    db.execute(f"UPDATE tracks SET {assignments} FROM combined WHERE combined.id = tracks.id")
    db.execute(
        "INSERT OR IGNORE INTO owner_tags SELECT stand_in_id, key, name, accepted FROM owner_tags "
        f"JOIN stand_ins AS link USING (track_id) WHERE {chosen} ORDER BY {precedence('accepted')}"
    )
    for table in ("listens", "imported_listens"):
        db.execute(
            f"UPDATE OR IGNORE {table} SET track_id = stand_in_id FROM stand_ins AS link "
            f"WHERE link.track_id = {table}.track_id AND position = 0 AND {chosen}"
        )
    replace_with_stand_ins(library, track_ids)
    db.execute("DROP TABLE forgotten")
    db.execute("DROP TABLE combined")


def _unlink(library: Library, links: Collection[Link]) -> None:
    library.db.conn.executemany(
        "DELETE FROM stand_ins WHERE track_id = ? AND position = ?",
        [(link.track_id, link.position) for link in links],
    )
    _show_linked_corrections(library, links)


def _show_linked_corrections(library: Library, changed: Collection[Link]) -> None:
    if changed:
        corrected = {one for (one,) in library.rows("SELECT track_id FROM corrections")}
        for stand_in_id in {link.stand_in_id for link in changed if link.track_id in corrected}:
            show_corrections(library, stand_in_id)
