"""The XML library of iTunes and Apple Music, which MusicBee writes too."""

from datetime import UTC, datetime
from operator import attrgetter
from pathlib import Path
from xml.etree.ElementTree import Element

from musrec_desktop.errors import UserError
from musrec_desktop.metadata.history.entries import (
    History,
    Song,
    Totals,
    as_count,
    as_name,
    as_path,
    as_rating,
    as_time,
)
from musrec_desktop.metadata.history.xml_records import records

_NOT_MUSIC = ("Movie", "TV Show")
_BUILT_IN = ("Master", "Distinguished Kind", "Folder")
_text = attrgetter("text")


def read_itunes(path: Path) -> History:
    """plistlib would take four times as long, and hold the whole file."""
    history, songs = History("iTunes"), {}
    playlists: list[tuple[str, list[str]]] = []
    for parent, element in records(path, depth=3):
        if element.tag != "dict":
            continue
        fields = _Dict(element)
        if parent == "array":
            is_hidden = "Visible" in fields and not fields.flag("Visible")
            if not is_hidden and not any(map(fields.flag, _BUILT_IN)):
                items = fields.elements.get("Playlist Items", Element("array"))
                ids = [number.text or "" for number in items.iter("integer")]
                playlists.append((fields.text("Name"), ids))
        elif "Track ID" in fields and not any(map(fields.flag, _NOT_MUSIC)):
            try:
                song = songs[fields.text("Track ID")] = _song(fields)
                history.add_totals(song, _totals(fields))
            except ValueError as error:
                name = as_name(fields.text("Name"))
                raise UserError(f"the track “{name}” has a bad value: {error}") from error
    for name, ids in playlists:
        history.add_playlist(name, (songs[track_id] for track_id in ids if track_id in songs))
    return history


class _Dict:
    """A property list's dictionary, whose children are keys and values in turn."""

    def __init__(self, element: Element) -> None:
        keys = map(_text, element[::2])
        self.elements: dict[str, Element] = dict(zip(keys, element[1::2], strict=False))

    def __contains__(self, key: str) -> bool:
        return key in self.elements

    def text(self, key: str) -> str:
        return (self.elements[key].text or "") if key in self.elements else ""

    def flag(self, key: str) -> bool:
        return key in self.elements and self.elements[key].tag != "false"

    def time(self, key: str) -> int:
        if not (text := self.text(key)):
            return 0
        moment = datetime.fromisoformat(text)
        return as_time((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())


def _song(fields: _Dict) -> Song:
    return Song(
        as_path(fields.text("Location")),
        as_name(fields.text("Artist") or fields.text("Artist1")),  # MusicBee numbers several
        as_name(fields.text("Name")),
        as_name(fields.text("Album")),
        float(fields.text("Total Time") or 0) / 1000,
    )


def _totals(fields: _Dict) -> Totals:
    return Totals(
        plays=as_count(fields.text("Play Count")),
        skips=as_count(fields.text("Skip Count")),
        # A computed rating is the album's, which the owner never gave this track.
        rating=0.0 if fields.flag("Rating Computed") else as_rating(fields.text("Rating"), 100),
        loved=fields.flag("Loved") or fields.flag("Favorited") or fields.text("Love") == "L",
        added_at=fields.time("Date Added"),
        last_played=fields.time("Play Date UTC"),
    )
