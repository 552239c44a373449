"""From format 2 to format 3, in which history stays on its track and a stand-in is a link."""

import io
import json
import sqlite3
from contextlib import closing

import numpy as np
from sqlite_utils import Database

from musrec_desktop.library.schema import SCHEMA

_HISTORY_TABLES = ("listens", "imported_listens", "playlist_tracks", "owner_tags", "corrections")
_COUNTS = "plays, imported_plays, imported_skips, imported_love, liked_at, last_played, opinion"
_RATINGS = "own_rating, imported_rating"
_OPINION, _LIKED_AT = 4, 5  # columns of the arrays that undo an import in format 2

# Format 2 copied the history of a CUE sheet's former tracks to the whole that replaced them.
_REMOVE_SUMMARIES = """
CREATE TEMP TABLE parts AS SELECT part.id, whole.id AS whole_id, part.plays,
        max(0, (part.start - whole.start) / whole.duration) AS covers_from,
        min(1, (part.start + part.duration - whole.start) / whole.duration) AS covers_to
    FROM files JOIN tracks AS part ON part.file_id = files.id
    JOIN tracks AS whole ON whole.file_id = retired_from
    WHERE part.start + part.duration / 2 BETWEEN whole.start AND coalesce(whole."end", 1e9)
    AND whole.duration > 0;
UPDATE tracks SET plays = max(0, plays - (SELECT max(plays) FROM parts WHERE whole_id = tracks.id))
    WHERE id IN (SELECT whole_id FROM parts);
DELETE FROM playlist_tracks WHERE (playlist_id, position, track_id) IN (
    SELECT playlist_id, position + 1, whole_id FROM playlist_tracks JOIN parts ON id = track_id
)
"""
# Writing a year left a correction of `release_year`, which the owner could neither see nor make.
# Every file is read again, for the fields and chapters that are new, and to apply its corrections.
_NEW_COLUMNS = """
ALTER TABLE tracks ADD COLUMN own_opinion INTEGER;
ALTER TABLE tracks ADD COLUMN skips INTEGER NOT NULL DEFAULT 0;
UPDATE tracks SET own_opinion = opinion WHERE opinion OR imported_love;
UPDATE tracks SET skips = (SELECT count(*) FROM listens WHERE track_id = tracks.id AND NOT played)
    WHERE id IN (SELECT track_id FROM listens WHERE NOT played);
UPDATE tracks SET last_played = (
    SELECT coalesce(max(started_at), 0) FROM listens
    WHERE track_id = tracks.id AND played AND started_at <= CAST(strftime('%s') AS INTEGER)
) WHERE last_played > strftime('%s') + 86400;
UPDATE files SET needs_reading = 1;
DELETE FROM corrections WHERE field = 'release_year';
DELETE FROM settings WHERE name = 'missing tracks matched at';
DELETE FROM arrays
"""


def link_stand_ins(db: Database) -> None:
    """Foreign keys must be off, or rebuilding `tracks` would delete the history."""
    for trigger in db.triggers:
        db.execute(f"DROP TRIGGER {trigger.name}")
    loans = db.execute("SELECT id, successor_id FROM tracks WHERE successor_id != id").fetchall()
    lenders = {borrower: lender for lender, borrower in sorted(loans, reverse=True)}  # the first
    _return_loans(db, lenders)
    _point_imports_at_lenders(db, lenders)
    for statement in f"{_REMOVE_SUMMARIES};{_NEW_COLUMNS}".split(";"):
        db.execute(statement)
    _separate_imported_loves(db)
    _match_schema(db)
    db.conn.executemany("INSERT INTO stand_ins VALUES (?, ?, 0, 0, 1)", loans)
    db.execute(
        "INSERT OR IGNORE INTO stand_ins SELECT id, whole_id, 0, covers_from, covers_to FROM parts"
    )
    db.execute("DROP TABLE parts")


def _return_loans(db: Database, lenders: dict[int, int]) -> None:
    """Move history back to the missing tracks that format 2 took it from."""
    for borrower, lender in lenders.items():
        ids = {"lender": lender, "borrower": borrower}
        for table in _HISTORY_TABLES:
            db.execute(
                f"UPDATE OR IGNORE {table} SET track_id = :lender WHERE track_id = :borrower", ids
            )
        db.execute(
            f"UPDATE tracks SET ({_COUNTS}, {_RATINGS}) = "
            f"(SELECT {_COUNTS}, {_RATINGS} FROM tracks WHERE id = :borrower) WHERE id = :lender",
            ids,
        )
        db.execute(
            f"UPDATE tracks SET ({_COUNTS}, {_RATINGS}) = (0, 0, 0, 0, 0, 0, 0, NULL, NULL) "
            "WHERE id = :borrower",
            ids,
        )
    # Format 2 called every lender deleted. The next scan finds which of them are.
    db.execute(
        "UPDATE OR IGNORE files SET presence = 'offline' WHERE presence = 'deleted' AND "
        "retired_from IS NULL AND id IN (SELECT file_id FROM tracks WHERE successor_id != id)"
    )


def _point_imports_at_lenders(db: Database, lenders: dict[int, int]) -> None:
    """What an import gave to a borrower has gone to its lender, so undoing must look there."""

    def returned(track_ids: list[int]) -> list[int]:
        return [lenders.get(one, one) for one in track_ids]

    for import_id, undo in db.execute("SELECT id, undo FROM imports").fetchall():
        *arrays, packed = np.load(io.BytesIO(undo)).values()
        ids, _, _, listens_added, listens_removed = arrays
        for column in (ids, listens_added[:, 0], listens_removed[:, 0]):
            column[:] = returned(column.tolist())
        changes = json.loads(packed.item())
        for playlist in (side for _, *sides in changes for side in sides if side):
            playlist[2] = returned(playlist[2])
        np.savez_compressed(rewritten := io.BytesIO(), *arrays, json.dumps(changes).encode())
        db.execute("UPDATE imports SET undo = ? WHERE id = ?", [rewritten.getvalue(), import_id])
    for source, stored in db.execute("SELECT source, playlist FROM imported_playlists").fetchall():
        playlist_id, name, track_ids, *_ = json.loads(stored)
        playlist = json.dumps([playlist_id, name, returned(track_ids)])
        db.execute("REPLACE INTO imported_playlists VALUES (?, ?)", [source, playlist])


def _separate_imported_loves(db: Database) -> None:
    """A love that an import gave, and that nobody has given since, is not the owner's own."""
    for import_id, undo in db.execute("SELECT id, undo FROM imports ORDER BY id DESC").fetchall():
        ids, imported, earlier, *others = np.load(io.BytesIO(undo)).values()
        loved = imported[:, _OPINION] != earlier[:, _OPINION]
        db.conn.executemany(
            "UPDATE tracks SET own_opinion = NULL WHERE own_opinion = 1 AND id = ? AND "
            "(liked_at <= ? OR own_rating IS NOT NULL)",  # a rating moves `liked_at` too
            zip(ids[loved].tolist(), imported[loved, _LIKED_AT].tolist(), strict=True),
        )
        without = (np.delete(side, _OPINION, axis=1) for side in (imported, earlier))
        np.savez_compressed(rewritten := io.BytesIO(), ids, *without, *others)
        db.execute("UPDATE imports SET undo = ? WHERE id = ?", [rewritten.getvalue(), import_id])


def _match_schema(db: Database) -> None:
    """Add what SCHEMA has and the library lacks, and rebuild tables whose columns differ."""
    with closing(sqlite3.connect(":memory:")) as wanted:
        wanted.executescript(SCHEMA)
        parts = wanted.execute(
            "SELECT type, name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite%' "
            "ORDER BY type != 'table'"
        )
        for kind, name, sql in parts.fetchall():
            columns = f"SELECT name FROM pragma_table_info('{name}')"
            if not db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchone():
                db.execute(sql)
            elif kind == "table":
                old, new = ([row[0] for row in one.execute(columns)] for one in (db.conn, wanted))
                if old != new:
                    _rebuild(db, name, sql, [column for column in new if column in old])


def _rebuild(db: Database, table: str, sql: str, kept_columns: list[str]) -> None:
    columns = ", ".join(f'"{column}"' for column in kept_columns)
    db.execute(sql.replace(table, "rebuilt", 1))
    # Ids are never reused.
    db.execute("UPDATE sqlite_sequence SET name = 'rebuilt' WHERE name = ?", [table])
    db.execute(f"INSERT INTO rebuilt ({columns}) SELECT {columns} FROM {table}")
    db.execute(f"DROP TABLE {table}")
    db.execute(f"ALTER TABLE rebuilt RENAME TO {table}")
