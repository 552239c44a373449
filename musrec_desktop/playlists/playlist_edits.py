"""Changes to playlists. Each applies to the playlist as it is when the change is written."""

import sys
from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path

from musrec_desktop.library.database import Library
from musrec_desktop.library.undo import Done, Edit, reversible
from musrec_desktop.playlists import stored
from musrec_desktop.playlists.playlist_files import ImportedPlaylist, import_playlist
from musrec_desktop.playlists.stored import Entry, Playlist, Splice, splice_playlist


def create(name: str, track_ids: Sequence[int]) -> Edit[Playlist]:
    def edit(library: Library) -> Done[Playlist]:
        playlist = stored.create_playlist(library, name, track_ids)
        return Done(playlist, delete(playlist.id))

    return edit


def import_file(path: Path) -> Edit[ImportedPlaylist]:
    def edit(library: Library) -> Done[ImportedPlaylist]:
        imported = import_playlist(library, path)
        return Done(imported, delete(imported.playlist.id))

    return edit


def delete(playlist_id: int) -> Edit[None]:
    return lambda library: Done(None, _restore(stored.delete_playlist(library, playlist_id)))


def rename(playlist_id: int, name: str) -> Edit[None]:
    return reversible(
        lambda library, name: stored.rename_playlist(library, playlist_id, name), name
    )


def append(playlist_id: int, track_ids: Sequence[int]) -> Edit[None]:
    entries = [Entry(sys.maxsize, track_id) for track_id in track_ids]
    return reversible(splice_playlist, Splice(playlist_id, inserted=entries))


def insert(playlist_id: int, track_ids: Sequence[int], before: int) -> Edit[None]:
    entries = [Entry(row, track_id) for row, track_id in enumerate(track_ids, before)]
    return reversible(splice_playlist, Splice(playlist_id, inserted=entries))


def remove(playlist_id: int, seen: Sequence[int], rows: Sequence[int]) -> Edit[None]:
    """An edit that removes `rows` of `seen`, the playlist's track ids as the user saw them."""
    entries = [Entry(row, seen[row]) for row in sorted(rows)]
    return reversible(splice_playlist, Splice(playlist_id, removed=entries))


def move(playlist_id: int, seen: Sequence[int], rows: Sequence[int], before: int) -> Edit[None]:
    """Gather `rows` in front of the row `before`. `seen` is as for `remove`."""
    rows = sorted(rows)
    first = before - bisect_left(rows, before)
    removed = [Entry(row, seen[row]) for row in rows]
    inserted = [Entry(target, seen[row]) for target, row in enumerate(rows, first)]
    return reversible(splice_playlist, Splice(playlist_id, removed, inserted))


def _restore(playlist: Playlist) -> Edit[None]:
    def edit(library: Library) -> Done[None]:
        stored.save_playlist(library, playlist)
        return Done(None, delete(playlist.id))

    return edit
