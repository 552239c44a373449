"""The owner's playlists."""

from collections.abc import Sequence
from typing import NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.text import one_line


class Playlist(NamedTuple):
    id: int
    name: str
    track_ids: tuple[int, ...]


def all_playlists(library: Library) -> list[Playlist]:
    query = "SELECT track_id FROM playlist_tracks WHERE playlist_id = ? ORDER BY position"
    return [
        Playlist(playlist_id, name, tuple(row[0] for row in library.rows(query, [playlist_id])))
        for playlist_id, name in library.rows(
            "SELECT id, name FROM playlists ORDER BY name COLLATE NOCASE, id"
        )
    ]


def create_playlist(library: Library, name: str, track_ids: Sequence[int]) -> Playlist:
    with library.writing() as db:
        playlist_id = db.execute("INSERT INTO playlists (name) VALUES ('')").lastrowid or 0
        playlist = Playlist(playlist_id, one_line(name) or "Playlist", tuple(track_ids))
        save_playlist(library, playlist)
    return playlist


def save_playlist(library: Library, playlist: Playlist) -> None:
    """Also brings back one that was deleted. Tracks forgotten since are left out."""
    with library.writing() as db:
        delete_playlist(library, playlist.id)
        db.execute("INSERT INTO playlists VALUES (?, ?)", [playlist.id, playlist.name])
        db.conn.executemany(
            "INSERT INTO playlist_tracks SELECT ?, ?, id FROM tracks WHERE id = ?",
            [
                (playlist.id, position, int(track_id))
                for position, track_id in enumerate(playlist.track_ids)
            ],
        )


def delete_playlist(library: Library, playlist_id: int) -> None:
    with library.writing() as db:
        db.execute("DELETE FROM playlists WHERE id = ?", [playlist_id])
