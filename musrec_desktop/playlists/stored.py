"""The owner's playlists."""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from operator import eq
from typing import NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.library.database import IN_IDS, Library
from musrec_desktop.library.stand_ins import (
    Substitution,
    final_links,
    links_from,
    links_to_heirs,
    substitutions,
    with_stand_ins,
)
from musrec_desktop.text import one_line


class Playlist(NamedTuple):
    """A playlist as it is shown, with stand-ins in place of its missing tracks."""

    id: int
    name: str
    track_ids: tuple[int, ...]


class Entry(NamedTuple):
    row: int  # past the end means at the end
    track_id: int


class Splice(NamedTuple):
    """Entries to take out of a playlist, and entries to put in after that."""

    playlist_id: int
    removed: Sequence[Entry] = ()
    inserted: Sequence[Entry] = ()  # in order of row
    is_stored: bool = False  # the entries are those stored, and not the stand-ins shown for them


def all_playlists(library: Library) -> list[Playlist]:
    query = "SELECT id, name FROM playlists ORDER BY name COLLATE NOCASE, id"
    return [
        Playlist(playlist_id, name, with_stand_ins(library, _stored_ids(library, playlist_id)))
        for playlist_id, name in library.rows(query)
    ]


def read_playlist(library: Library, playlist_id: int) -> Playlist:
    if (name := library.value("SELECT name FROM playlists WHERE id = ?", [playlist_id])) is None:
        raise UserError("That playlist has been deleted")
    return Playlist(playlist_id, name, with_stand_ins(library, _stored_ids(library, playlist_id)))


def create_playlist(library: Library, name: str, track_ids: Sequence[int]) -> Playlist:
    with library.writing() as db:
        playlist_id = db.execute("INSERT INTO playlists (name) VALUES ('')").lastrowid or 0
        playlist = Playlist(playlist_id, one_line(name) or "Playlist", tuple(track_ids))
        save_playlist(library, playlist)
    return playlist


def save_playlist(library: Library, playlist: Playlist) -> None:
    """Store a playlist, or bring back one that was deleted. Heirs replace forgotten tracks."""
    with library.writing() as db:
        entries = _with_heirs(library, _entries(list(_stored_form(library, playlist))))
        track_ids = [entry.track_id for entry in entries]
        db.execute("REPLACE INTO playlists VALUES (?, ?)", [playlist.id, playlist.name])
        _store_ids(library, playlist.id, track_ids)


def delete_playlist(library: Library, playlist_id: int) -> Playlist:
    """Delete a playlist, and return what `save_playlist` needs to bring it back."""
    with library.writing() as db:
        playlist = read_playlist(library, playlist_id)
        stored = playlist._replace(track_ids=_stored_ids(library, playlist_id))
        db.execute("DELETE FROM playlists WHERE id = ?", [playlist_id])
    return stored


def replace_with_stand_ins(library: Library, track_ids: Sequence[int]) -> None:
    """Give these tracks' places in every playlist to their stand-ins, for good."""
    links = links_from(library, track_ids)
    query = f"SELECT DISTINCT playlist_id FROM playlist_tracks WHERE track_id {IN_IDS}"
    for (playlist_id,) in library.rows(query, [json.dumps(list(links))]).fetchall():
        entries = substitutions(_stored_ids(library, playlist_id), links)
        _store_ids(library, playlist_id, [one for entry in entries for one in entry.shown])


def rename_playlist(library: Library, playlist_id: int, name: str) -> str:
    """Rename a playlist, and return its old name."""
    with library.writing() as db:
        old = read_playlist(library, playlist_id).name
        db.execute(
            "UPDATE playlists SET name = ? WHERE id = ?", [one_line(name) or old, playlist_id]
        )
    return old


def splice_playlist(library: Library, splice: Splice) -> Splice:
    """Apply a splice to the playlist as it is now, and return the splice that undoes it.

    The playlist may have changed since the splice was made. An entry is then looked for near its
    row, and one that has gone is not put back by a move.
    """
    with library.writing():
        playlist = read_playlist(library, splice.playlist_id)
        before = _stored_ids(library, playlist.id)
        removed, inserted = (_with_heirs(library, one) for one in (splice.removed, splice.inserted))
        if splice.is_stored or playlist.track_ids == before:
            track_ids, removed, inserted = _spliced(before, removed, inserted)
            _store_ids(library, playlist.id, track_ids)
        else:
            track_ids, _, _ = _spliced(playlist.track_ids, removed, inserted)
            save_playlist(library, playlist._replace(track_ids=track_ids))
            removed, inserted = _differing(before, _stored_ids(library, playlist.id))
    # The undo names stored entries, since other tracks may stand in for them by then.
    return Splice(playlist.id, inserted, removed, is_stored=True)


def _spliced(
    before: Sequence[int], to_remove: Sequence[Entry], to_insert: Sequence[Entry]
) -> tuple[tuple[int, ...], list[Entry], list[Entry]]:
    """The track ids after a splice, and the entries that it really removed and inserted."""
    removed = _locate(before, to_remove)
    gone = Counter(entry.track_id for entry in to_remove)
    gone.subtract(entry.track_id for entry in removed)
    rows = {entry.row for entry in removed}
    kept = (track_id for row, track_id in enumerate(before) if row not in rows)
    track_ids: list[int] = []
    inserted: list[Entry] = []
    for number, (row, track_id) in enumerate(to_insert):
        if gone[track_id]:
            gone[track_id] -= 1
            continue
        left_out = number - len(inserted)
        track_ids += islice(kept, max(0, row - left_out - len(track_ids)))
        inserted.append(Entry(len(track_ids), track_id))
        track_ids.append(track_id)
    return (*track_ids, *kept), removed, inserted


def _differing(old: Sequence[int], new: Sequence[int]) -> tuple[list[Entry], list[Entry]]:
    """The entries of each list between the start and the end that the two have in common."""
    start = sum(takewhile(bool, map(eq, old, new)))
    end = sum(takewhile(bool, map(eq, old[start:][::-1], new[start:][::-1])))
    return _entries(old)[start : len(old) - end], _entries(new)[start : len(new) - end]


def _entries(track_ids: Sequence[int]) -> list[Entry]:
    return list(map(Entry._make, enumerate(track_ids)))


def _with_heirs(library: Library, entries: Sequence[Entry]) -> list[Entry]:
    """The entries, with each forgotten track's given to the tracks that took its history."""
    track_ids, found, at = [entry.track_id for entry in entries], [], 0
    for replaced, heirs in substitutions(track_ids, links_to_heirs(library, track_ids)):
        found += [Entry(entries[at].row, heir) for heir in heirs]
        at += len(replaced)
    return found


def _locate(track_ids: Sequence[int], entries: Sequence[Entry]) -> list[Entry]:
    """For each entry, the nearest row that holds its track, if any does. In order of row."""
    rows_of: dict[int, set[int]] = defaultdict(set)
    for row, track_id in enumerate(track_ids):
        rows_of[track_id].add(row)
    found = []
    for row, track_id in entries:
        if rows := rows_of[track_id]:
            nearest = row if row in rows else min((abs(other - row), other) for other in rows)[1]
            rows.remove(nearest)
            found.append(Entry(nearest, track_id))
    return sorted(found)


def _stored_form(library: Library, playlist: Playlist) -> Iterator[int]:
    """The playlist's ids, with each stand-in that it already showed stored as its missing track."""
    before = _stored_ids(library, playlist.id)
    unused: dict[int, deque[Substitution]] = defaultdict(deque)
    if links := final_links(library, before):
        for entry in substitutions(before, links):
            unused[entry.shown[0]].append(entry)
    row, ids = 0, tuple(playlist.track_ids)
    while row < len(ids):
        entry = Substitution(ids[row : row + 1], ids[row : row + 1])
        if (earlier := unused.get(ids[row])) and ids[row : row + len(earlier[0].shown)] == earlier[
            0
        ].shown:
            entry = earlier.popleft()
        yield from entry.stored
        row += len(entry.shown)


def _store_ids(library: Library, playlist_id: int, track_ids: Sequence[int]) -> None:
    library.rows("DELETE FROM playlist_tracks WHERE playlist_id = ?", [playlist_id])
    library.db.conn.executemany(
        "INSERT INTO playlist_tracks SELECT ?, ?, id FROM tracks WHERE id = ?",
        [(playlist_id, position, int(track_id)) for position, track_id in enumerate(track_ids)],
    )


def _stored_ids(library: Library, playlist_id: int) -> tuple[int, ...]:
    query = "SELECT track_id FROM playlist_tracks WHERE playlist_id = ? ORDER BY position"
    return tuple(track_id for (track_id,) in library.rows(query, [playlist_id]))
