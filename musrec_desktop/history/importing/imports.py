"""Storing history that came from other programs, and taking an import back."""

import io
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Ints, id_array
from musrec_desktop.library.database import Library
from musrec_desktop.library.stand_ins import (
    combined_history,
    first_stand_ins,
    links_to_heirs,
    with_stand_ins,
)
from musrec_desktop.playlists.stored import (
    Playlist,
    all_playlists,
    create_playlist,
    delete_playlist,
    save_playlist,
)

_ROWS_AT_A_TIME = 2000
_IMPORTS_KEPT = 100  # as many as the window's undo reaches


class TrackHistory(NamedTuple):
    """The columns of a track that an import may change."""

    imported_plays: int
    imported_skips: int
    imported_rating: float | None
    imported_love: int
    liked_at: int
    added_at: int
    last_played: int


class PlaylistChange(NamedTuple):
    source: str  # the program, and the playlist's name there
    before: Playlist | None  # as it was last imported
    after: Playlist | None  # with id 0 if it is new


class HistoryChange(NamedTuple):
    """All that an import changes. It is in arrays, as a million objects would stall a window."""

    program: str
    track_ids: Ints
    before: NDArray[np.float64]  # a TrackHistory for each track, with NaN for None
    after: NDArray[np.float64]
    listens_added: Ints  # rows of track id and time
    listens_removed: Ints
    playlists: Sequence[PlaylistChange]

    @classmethod
    def of(
        cls,
        program: str,
        tracks: Sequence[tuple[int, TrackHistory, TrackHistory]] = (),
        listens: Sequence[tuple[int, int]] = (),
        playlists: Sequence[PlaylistChange] = (),
    ) -> "HistoryChange":
        """A change from lists. `tracks` holds each one's id, and its history before and after."""
        ids = np.array([track[0] for track in tracks], np.int64)
        before, after = (
            np.array([track[side] for track in tracks], float).reshape(
                -1, len(TrackHistory._fields)
            )
            for side in (1, 2)
        )
        added = np.array(listens, np.int64).reshape(-1, 2)
        return cls(program, ids, before, after, added, added[:0], playlists)

    @property
    def is_empty(self) -> bool:
        return not any(map(len, self[1:]))

    def count_changed(self, field: str) -> int:
        at = TrackHistory._fields.index(field)
        before, after = np.nan_to_num([self.before[:, at], self.after[:, at]])
        return int(np.count_nonzero(before != after))


_BEFORE_AND_AFTER = [f"{side}_{name}" for side in ("old", "new") for name in TrackHistory._fields]
# A value that has changed since the change was worked out is newer, and stays.
_ASSIGNMENTS = [
    f"{one} = iif({one} IS old_{one}, new_{one}, {one})" for one in TrackHistory._fields
]


def track_histories(library: Library) -> dict[int, TrackHistory]:
    """Each track's own history, by id."""
    return _histories(library, "tracks")


def linked_histories(library: Library) -> dict[int, TrackHistory]:
    """Each stand-in's history together with its missing tracks', by id."""
    return _histories(library, f"({combined_history()})")


def imported_listens(library: Library) -> dict[int, set[int]]:
    """The times of the imported listens, by the id of the track that is listed for them."""
    times = defaultdict(set)
    for track_id, started_at in _listed(library, "FROM imported_listens"):
        times[track_id].add(started_at)
    return times


def own_plays(library: Library) -> Iterator[tuple[int, int]]:
    """The listed track's id and the time of each play that was made here."""
    return _listed(library, "FROM listens WHERE played")


def imported_playlists(library: Library) -> dict[str, Playlist]:
    """Each playlist as it was imported, by source, with stand-ins for its missing tracks."""
    rows = library.rows("SELECT source, playlist FROM imported_playlists").fetchall()
    playlists = {source: _playlist(*json.loads(playlist)) for source, playlist in rows}
    return {
        source: playlist._replace(track_ids=with_stand_ins(library, playlist.track_ids))
        for source, playlist in playlists.items()
    }


def _histories(library: Library, table: str) -> dict[int, TrackHistory]:
    rows = library.rows(f"SELECT id, {', '.join(TrackHistory._fields)} FROM {table}")
    return {row[0]: TrackHistory._make(row[1:]) for row in rows}


def _listed(library: Library, listens: str) -> Iterator[tuple[int, int]]:
    rows = library.rows(f"SELECT track_id, started_at {listens}").fetchall()
    track_ids = first_stand_ins(library, [row[0] for row in rows])
    return zip(track_ids, (row[1] for row in rows), strict=True)


def record_import(library: Library, change: HistoryChange) -> int:
    """Make the change, and return the id by which `undo_import` knows it."""
    with library.writing() as db:
        _, *arrays, playlists = _apply(library, change)
        np.savez_compressed(undo := io.BytesIO(), *arrays, json.dumps(playlists).encode())
        row = db.execute(
            "INSERT INTO imports (program, undo) VALUES (?, ?)", [change.program, undo.getvalue()]
        )
        import_id = row.lastrowid or 0
        db.execute("DELETE FROM imports WHERE id <= ?", [import_id - _IMPORTS_KEPT])
    return import_id


def last_import(library: Library) -> tuple[int, str] | None:
    """The id and program of the latest import that can be undone."""
    query = "SELECT id, program FROM imports ORDER BY id DESC"
    return next(iter(library.rows(query).fetchall()), None)


def undo_import(library: Library, import_id: int) -> HistoryChange:
    """Take an import back, and return the change that makes it again."""
    with library.writing() as db:
        query = "DELETE FROM imports WHERE id = ? RETURNING program, undo"
        if not (stored := db.execute(query, [import_id]).fetchall()):
            return HistoryChange.of("")  # it has been undone from elsewhere
        program, undo = stored[0]
        *arrays, playlists = np.load(io.BytesIO(undo)).values()
        changes = [
            PlaylistChange(source, *(one and _playlist(*one) for one in sides))
            for source, *sides in json.loads(playlists.item())
        ]
        change = HistoryChange._make([program, *arrays, changes])
        return _apply(library, _for_heirs(library, change))


def _for_heirs(library: Library, change: HistoryChange) -> HistoryChange:
    """The change, with the rows of forgotten tracks given to the tracks that took their history."""

    def moved(track_ids: Ints) -> tuple[list[int], list[int]]:
        """Rows of `track_ids`, and the id that each now stands for."""
        links = links_to_heirs(library, track_ids.tolist())
        heirs = {one: [link.stand_in_id for link in own] for one, own in links.items()}
        pairs = [
            (row, heir)
            for row, one in enumerate(track_ids.tolist())
            for heir in heirs.get(one, [one])
        ]
        return [row for row, _ in pairs], [heir for _, heir in pairs]

    rows, track_ids = moved(change.track_ids)
    listen_rows, listen_ids = moved(change.listens_removed[:, 0])
    return change._replace(
        track_ids=id_array(track_ids),
        before=change.before[rows],
        after=change.after[rows],
        listens_removed=np.column_stack(
            [id_array(listen_ids), change.listens_removed[listen_rows, 1]]
        ),
    )


def _apply(library: Library, change: HistoryChange) -> HistoryChange:
    """Make the change, and return the change that undoes it."""
    connection = library.db.conn
    # One UPDATE for all tracks takes a third of the time of one for each.
    connection.execute(
        f"CREATE TEMP TABLE changes (track_id INTEGER, {', '.join(_BEFORE_AND_AFTER)})"
    )
    connection.executemany(
        f"INSERT INTO changes VALUES (?{', ?' * len(_BEFORE_AND_AFTER)})",
        _rows(np.column_stack([change.track_ids, change.before, change.after])),
    )
    # An UPDATE takes one row for each track, and the heir of forgotten tracks may have several.
    first_rows = "changes.rowid IN (SELECT min(rowid) FROM changes GROUP BY track_id)"
    while library.value("SELECT 1 FROM changes"):
        connection.execute(
            f"UPDATE tracks SET {', '.join(_ASSIGNMENTS)} FROM changes "
            f"WHERE id = track_id AND {first_rows}"
        )
        connection.execute(f"DELETE FROM changes WHERE {first_rows}")
    connection.execute("DROP TABLE changes")
    connection.executemany(
        "INSERT OR IGNORE INTO imported_listens SELECT id, ?2 FROM tracks WHERE id = ?1",
        _rows(change.listens_added),
    )
    connection.executemany(
        "DELETE FROM imported_listens WHERE track_id = ? AND started_at = ?",
        _rows(change.listens_removed),
    )
    existing = {playlist.id: playlist for playlist in all_playlists(library)}
    return HistoryChange(
        change.program,
        change.track_ids,
        change.after,
        change.before,
        change.listens_removed,
        change.listens_added,
        [_apply_playlist(library, existing, one) for one in change.playlists],
    )


def _rows(array: NDArray[Any]) -> Iterator[list[float]]:
    """The array's rows as lists, for SQLite, which reads NaN as NULL."""
    for start in range(0, len(array), _ROWS_AT_A_TIME):
        yield from array[start : start + _ROWS_AT_A_TIME].tolist()


def _apply_playlist(
    library: Library, existing: dict[int, Playlist], change: PlaylistChange
) -> PlaylistChange:
    """Change a playlist unless the owner edited it, and return the change that undoes it."""
    source, before, after = change
    current = existing.get(before.id) if before else None
    is_same = before and current and current.track_ids == with_stand_ins(library, before.track_ids)
    unedited = current if is_same else None
    if after is None:
        deleted = None
        if before and unedited and unedited.name == before.name:
            deleted = delete_playlist(library, unedited.id)
        if deleted or not current:
            library.rows("DELETE FROM imported_playlists WHERE source = ?", [source])
        return PlaylistChange(source, None, deleted)
    if unedited:
        after = unedited._replace(track_ids=after.track_ids)
        save_playlist(library, after)
    elif not after.id:
        after = create_playlist(library, after.name, after.track_ids)
    elif after.id not in existing:
        save_playlist(library, after)
    library.rows("REPLACE INTO imported_playlists VALUES (?, ?)", [source, json.dumps(after[:3])])
    return PlaylistChange(source, after, unedited)


def _playlist(playlist_id: int, name: str, track_ids: list[int], *_: object) -> Playlist:
    return Playlist(playlist_id, name, tuple(track_ids))
