"""Forgetting missing tracks, which is the only thing that moves history."""

import json

from musrec_desktop.history.stand_in_finder import link_missing_tracks
from musrec_desktop.library.corrections import correct, corrections_of
from musrec_desktop.library.database import IN_IDS, Library
from musrec_desktop.library.missing import FROM_TRACKS, IS_LOST, IS_MISSING
from musrec_desktop.library.moved_duplicates import hide_moved_copies
from musrec_desktop.library.roots import mark_root_deleted, remove_root
from musrec_desktop.library.scan.walk import Root
from musrec_desktop.library.stand_ins import combined_history, precedence
from musrec_desktop.playlists.stored import replace_with_stand_ins

_HISTORY_COLUMNS = (
    "plays", "skips", "imported_plays", "imported_skips", "imported_love", "liked_at", "added_at",
    "last_played", "own_opinion", "own_rating", "imported_rating", "cover_id",
)  # fmt: skip


def forget_tracks(library: Library, folder: bytes) -> int:
    """Forget the missing tracks whose paths start with `folder`.

    Each one's history moves to its stand-in. Returns the number that had none.
    """
    inside = "substr(CAST(roots.path || files.path AS BLOB), 1, ?) = ?"
    with library.writing() as db:
        rows = library.rows(
            f"SELECT tracks.id, file_id, {IS_LOST} {FROM_TRACKS} WHERE {IS_MISSING} AND {inside}",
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
        correct(library, corrections)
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
    for table in ("listens", "imported_listens", "bookmarks"):
        db.execute(
            f"UPDATE OR IGNORE {table} SET track_id = stand_in_id FROM stand_ins AS link "
            f"WHERE link.track_id = {table}.track_id AND position = 0 AND {chosen}"
        )
    db.execute(
        "UPDATE hidden_duplicates SET kept_id = stand_in_id FROM stand_ins AS link "
        f"WHERE link.track_id = kept_id AND position = 0 AND {chosen}"
    )
    db.execute("DELETE FROM hidden_duplicates WHERE track_id = kept_id")
    replace_with_stand_ins(library, track_ids)
    db.execute("DROP TABLE forgotten")
    db.execute("DROP TABLE combined")


def forget_missing(library: Library, folder: bytes = b"") -> int:
    """Forget the missing tracks in a folder. Returns the number whose history had nowhere to go."""
    with library.writing():
        link_missing_tracks(library, to_forget=folder)
        lost = forget_tracks(library, folder)
        link_missing_tracks(library)
    return lost


def forget_root(library: Library, root: Root) -> None:
    """Forget a folder. The history of its tracks goes to their copies in other folders."""
    with library.writing():
        hide_moved_copies(library, leaving=root)
        mark_root_deleted(library, root)
        forget_missing(library, root.path)
        remove_root(library, root)
