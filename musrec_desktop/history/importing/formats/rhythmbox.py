"""Rhythmbox's rhythmdb.xml and playlists.xml."""

from pathlib import Path

from musrec_desktop.errors import UserError
from musrec_desktop.history.importing.formats.entries import (
    History,
    Song,
    Totals,
    as_count,
    as_name,
    as_path,
    as_rating,
    as_seconds,
    as_time,
)
from musrec_desktop.history.importing.formats.xml_files import children


def read_rhythmbox(path: Path) -> History:
    """The history in rhythmdb.xml, with the playlists that lie beside it."""
    history = History("Rhythmbox")
    for entry in children(path):
        if entry.get("type") == "song":
            fields = {child.tag: child.text for child in entry}
            history.add_totals(_song(history, fields), _totals(history, fields))
    if (playlists := path.with_name("playlists.xml")).exists():
        try:
            _add_playlists(history, playlists)
        except UserError as error:
            raise UserError(f"playlists.xml lies beside it, and {error}") from error
    return history


def read_rhythmbox_playlists(path: Path) -> History:
    history = History("Rhythmbox")
    _add_playlists(history, path)
    return history


def _add_playlists(history: History, path: Path) -> None:
    songs = {song.path: song for song, _ in history.totals}
    for playlist in children(path):
        if playlist.get("type") == "static":
            paths = [as_path(location.text) for location in playlist.iter("location")]
            history.add_playlist(
                playlist.get("name", ""), (songs.get(one) or Song(one) for one in paths)
            )
        history.smart_playlists += playlist.get("type") == "automatic"


def _song(history: History, fields: dict[str, str | None]) -> Song:
    return Song(
        as_path(fields.get("location")),
        as_name(fields.get("artist")),
        as_name(fields.get("title")),
        as_name(fields.get("album")),
        history.parsed(as_seconds, fields.get("duration")),
        recording_mbid=as_name(fields.get("mb-trackid")),
    )


def _totals(history: History, fields: dict[str, str | None]) -> Totals:
    return Totals(
        plays=history.parsed(as_count, fields.get("play-count")),
        rating=history.parsed(as_rating, fields.get("rating"), 5),
        added_at=history.parsed(as_time, fields.get("first-seen")),
        last_played=history.parsed(as_time, fields.get("last-played")),
    )
