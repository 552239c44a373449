"""The XML library of iTunes and Apple Music, which MusicBee writes too."""

import html
import re
from datetime import datetime
from pathlib import Path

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
from musrec_desktop.history.importing.formats.times import timestamp
from musrec_desktop.history.importing.formats.xml_files import pieces

_NOT_MUSIC = frozenset(["Movie", "TV Show"])
_BUILT_IN = frozenset(["Master", "Distinguished Kind", "Folder"])
_KEYS = (
    "Track ID", "Name", "Artist", "Artist1", "Album", "Location", "Total Time", "Play Count",
    "Skip Count", "Rating", "Rating Computed", "Loved", "Favorited", "Love", "Date Added",
    "Play Date UTC", *_NOT_MUSIC, *_BUILT_IN,
)  # fmt: skip
# A key and its value's text. A flag has none, and is found only if it is true.
_FIELD = re.compile(rf"<key>({'|'.join(_KEYS)})</key>\s*<(?:true|\w+>([^<]*))")

_Fields = dict[str, str]


def read_itunes(path: Path) -> History:
    """The history in an iTunes library. It is searched as text, three times as fast as a tree."""
    history, songs = History("iTunes"), {}
    playlists: list[tuple[_Fields, list[str]]] = []
    outer: _Fields = {}  # the dictionary that holds the tracks, or a playlist's items
    items: list[str] = []
    for piece in pieces(path, "</dict>"):
        before, is_innermost, own = piece.rpartition("<dict>")
        fields = dict(_FIELD.findall(own))
        if "<dict>" in before:
            outer, items = dict(_FIELD.findall(before.rpartition("<dict>")[2])), []
        if not is_innermost:
            playlists.append((outer | fields, items))
            outer, items = {}, []
        elif "Track ID" in fields and len(fields) == 1:
            items.append(fields["Track ID"])
        elif "Track ID" in fields and _NOT_MUSIC.isdisjoint(fields):
            song = songs[fields["Track ID"]] = _song(history, fields)
            history.add_totals(song, _totals(history, fields))
    for fields, items in playlists:
        if "Name" in fields and _BUILT_IN.isdisjoint(fields):
            history.add_playlist(_name(fields, "Name"), filter(None, map(songs.get, items)))
    return history


def _song(history: History, fields: _Fields) -> Song:
    return Song(
        as_path(html.unescape(fields.get("Location", ""))),
        _name(fields, "Artist") or _name(fields, "Artist1"),  # MusicBee numbers several
        _name(fields, "Name"),
        _name(fields, "Album"),
        history.parsed(as_seconds, fields.get("Total Time"), 1000),
    )


def _totals(history: History, fields: _Fields) -> Totals:
    # A computed rating is the album's, which the owner never gave this track.
    rating = None if "Rating Computed" in fields else fields.get("Rating")
    return Totals(
        plays=history.parsed(as_count, fields.get("Play Count")),
        skips=history.parsed(as_count, fields.get("Skip Count")),
        rating=history.parsed(as_rating, rating, 100),
        loved="Loved" in fields or "Favorited" in fields or fields.get("Love") == "L",
        added_at=history.parsed(_time, fields.get("Date Added")),
        last_played=history.parsed(_time, fields.get("Play Date UTC")),
    )


def _name(fields: _Fields, key: str) -> str:
    return as_name(html.unescape(fields.get(key, "")))


def _time(text: str | None) -> int:
    return as_time(timestamp(datetime.fromisoformat(text))) if text else 0
