"""Playlists that are stored as rules."""

from typing import NamedTuple

from musrec_desktop.library.database import Library


class SmartPlaylist(NamedTuple):
    id: int = 0  # until it is stored
    name: str = ""
    query: str = ""
    description: str = ""  # of a mix, which is made of the tracks that match the query
    sort: str = ""  # a field's key, after "-" to descend, or "random"; empty for the natural order
    most_tracks: int = 0  # 0 for no limit
    most_minutes: int = 0


def all_smart_playlists(library: Library) -> list[SmartPlaylist]:
    query = "SELECT * FROM smart_playlists ORDER BY name COLLATE NOCASE, id"
    return [SmartPlaylist(*row) for row in library.rows(query)]


def store_smart_playlist(library: Library, playlist: SmartPlaylist) -> SmartPlaylist:
    """Add a smart playlist, or replace the one with its id."""
    with library.writing() as db:
        cursor = db.execute(
            "INSERT OR REPLACE INTO smart_playlists VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?)",
            playlist,
        )
    return playlist._replace(id=cursor.lastrowid or 0)


def delete_smart_playlist(library: Library, playlist_id: int) -> SmartPlaylist | None:
    """Delete a smart playlist, and return it as it was."""
    with library.writing() as db:
        rows = db.execute("DELETE FROM smart_playlists WHERE id = ? RETURNING *", [playlist_id])
        return next((SmartPlaylist(*row) for row in rows.fetchall()), None)
