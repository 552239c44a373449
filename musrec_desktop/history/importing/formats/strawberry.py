"""The SQLite database of Strawberry, or of Clementine, which it grew from."""

import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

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

_NANOSECONDS = 1e9
# Each value's column, by its names in different versions. A missing one reads as NULL.
_SONG = (
    "filename|url", "artist", "title", "album", "length", "beginning", "cue_path",
    "musicbrainz_recording_id",
)  # fmt: skip
_TOTALS = "playcount", "skipcount", "rating", "ctime", "lastplayed"
_ITEM = "playlist", "type", "collection_id|library_id"
_FROM_COLLECTION = (2, "Library")  # other items have an id in some service's table


def read_strawberry(path: Path) -> History:
    """The history in a database. It is read from a copy, as the player may hold a lock."""
    with TemporaryDirectory() as folder:
        for ending in ("", "-wal", "-journal"):
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{path.resolve()}{ending}", Path(folder, f"copy.db{ending}"))
        try:
            with closing(sqlite3.connect(Path(folder, "copy.db"))) as db:
                db.text_factory = lambda text: text.decode(errors="replace")
                return _read(db)
        except (sqlite3.Error, ValueError, TypeError) as error:
            raise UserError(f"its database is damaged ({error})") from error


def _read(db: sqlite3.Connection) -> History:
    if "playcount" not in (columns := _columns(db, "songs")):
        raise UserError("it is a database, but not Strawberry's or Clementine's")
    history, songs = History("Strawberry" if "url" in columns else "Clementine"), {}
    for row_id, *song, plays, skips, rating, added, played in _rows(db, "songs", *_SONG, *_TOTALS):
        songs[row_id] = _song(history, *song)
        totals = Totals(
            history.parsed(as_count, plays),
            history.parsed(as_count, skips),
            history.parsed(as_rating, rating, 1),
            added_at=history.parsed(as_time, added),
            last_played=history.parsed(as_time, played),
        )
        history.add_totals(songs[row_id], totals)
    items = defaultdict(list)
    for _, playlist_id, kind, song_id, *song in _rows(db, "playlist_items", *_ITEM, *_SONG):
        if item := songs.get(song_id) if kind in _FROM_COLLECTION else _song(history, *song):
            items[playlist_id].append(item)
    for playlist_id, name in _rows(db, "playlists", "name"):
        history.add_playlist(name, items[playlist_id])
    return history


def _song(history: History, *values: Any) -> Song:
    url, artist, title, album, length, beginning, cue_path, mbid = values
    start = history.parsed(as_seconds, beginning, _NANOSECONDS)
    return Song(
        as_path(url.decode(errors="replace") if isinstance(url, bytes) else str(url or "")),
        as_name(artist),
        as_name(title),
        as_name(album),
        history.parsed(as_seconds, length, _NANOSECONDS),
        start if cue_path or start else None,
        as_name(mbid),
    )


def _columns(db: sqlite3.Connection, table: str) -> set[str]:
    """The names of a table's columns. A view, which could run for ever, has none."""
    query = (
        "SELECT columns.name FROM sqlite_master AS tables, pragma_table_info(tables.name) "
        "AS columns WHERE tables.name = ? AND tables.type = 'table'"
    )
    return {name for (name,) in db.execute(query, [table])}


def _rows(db: sqlite3.Connection, table: str, *wanted: str) -> Iterator[Any]:
    """Each row's id and the wanted values."""
    if not (columns := _columns(db, table)):
        return iter(())
    chosen = (next(filter(columns.__contains__, names.split("|")), "NULL") for names in wanted)
    return db.execute(f"SELECT rowid, {', '.join(chosen)} FROM {table} ORDER BY rowid")
