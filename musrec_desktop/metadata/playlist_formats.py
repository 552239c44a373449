"""Reading playlist files: M3U, PLS and XSPF."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote
from xml.parsers import expat

from musrec_desktop.errors import UserError
from musrec_desktop.files import open_text, path_of_uri
from musrec_desktop.text import shown_path

MAX_PLAYLIST_MEGABYTES = 50
MAX_PLAYLIST_ENTRIES = 500_000
PLAYLIST_SUFFIXES = (".m3u", ".m3u8", ".pls", ".xspf")
_LINE = re.compile(r"[^\r\n]+")
_SPAN_OPTION = re.compile(r"(start|stop)-time=([0-9]{1,7}(?:\.[0-9]*)?)", re.IGNORECASE)
_VLC_OPTION = "#EXTVLCOPT:"
_PLS_HEADER = re.compile(r"^\s*\[playlist\]", re.IGNORECASE | re.MULTILINE)
_PLS_ENTRY = re.compile(r"File(\d{1,9})\s*=\s*(.+)", re.IGNORECASE)
_XML = re.compile(r"<(\?xml|\?wpl|playlist|asx|smil|!doctype|html)\b", re.IGNORECASE)
_XSPF_TRACK = ["playlist", "tracklist", "track"]
_MAX_XSPF_DEPTH = 100


class PlaylistContents(NamedTuple):
    paths: list[str]  # or web addresses
    encoding: str


def read_playlist(path: Path) -> PlaylistContents:
    """The entries of a playlist, whose contents decide its format. file: URIs become paths.

    An entry that starts or stops inside its file ends in its start, as in `image.flac#t=25.4`.
    """
    with open_text(path, megabytes=MAX_PLAYLIST_MEGABYTES) as file:
        text, encoding = file.read().lstrip("\ufeff \t\r\n"), file.encoding
    try:
        if _XML.match(text):
            entries = _xspf_entries(text)
        elif _PLS_HEADER.search(text[:1000]) or path.suffix.lower() == ".pls":
            entries = _pls_entries(text)
        elif "#EXT-X-" in text:
            raise UserError("it describes a web stream, not a list of files")
        else:
            entries = list(islice(_m3u_entries(text), MAX_PLAYLIST_ENTRIES + 1))
        if len(entries) > MAX_PLAYLIST_ENTRIES:
            raise UserError(f"it has over {MAX_PLAYLIST_ENTRIES:,} entries")
    except UserError as error:
        raise UserError(f"{shown_path(path)} cannot be imported: {error}") from error
    return PlaylistContents(entries, encoding)


def _lines(text: str) -> Iterator[str]:
    return filter(None, (line[0].strip(" \t\ufeff") for line in _LINE.finditer(text)))


def _as_path(entry: str) -> str:
    if len(entry) > 1 and entry[0] == entry[-1] == '"':
        entry = entry[1:-1]
    return path_of_uri(entry) if entry.lower().startswith("file:") else entry


def _span(vlc_options: str) -> str:
    times = {name.lower(): seconds for name, seconds in _SPAN_OPTION.findall(vlc_options)}
    return f"#t={times.get('start', 0)}" if times else ""


def _m3u_entries(text: str) -> Iterator[str]:
    options: list[str] = []
    for line in _lines(text):
        if not line.startswith("#"):
            yield _as_path(line) + _span(" ".join(options))
            options = []
        elif line.upper().startswith(_VLC_OPTION):
            options.append(line)


def _pls_entries(text: str) -> list[str]:
    found = islice(filter(None, map(_PLS_ENTRY.match, _lines(text))), MAX_PLAYLIST_ENTRIES + 1)
    return [_as_path(entry[2]) for entry in sorted(found, key=lambda entry: int(entry[1]))]


def _xspf_entries(text: str) -> list[str]:
    """Each track's first location, or its title if it has none. Entities are never expanded."""
    tracks: list[dict[str, list[str]]] = []
    inside: list[str] = []

    def start(name: str, _attributes: object) -> None:
        inside.append(name.rpartition(":")[2].lower())
        if inside[0] != "playlist":
            raise UserError("it is not in M3U, PLS or XSPF format")
        if len(inside) > _MAX_XSPF_DEPTH or len(tracks) > MAX_PLAYLIST_ENTRIES:
            raise UserError(
                f"it is nested too deeply, or has over {MAX_PLAYLIST_ENTRIES:,} entries"
            )
        if inside == _XSPF_TRACK:
            tracks.append({})
        elif inside[:-1] == _XSPF_TRACK and inside[-1] in tracks[-1]:
            inside[-1] = "repeated"

    def characters(data: str) -> None:
        if inside[:-1] == _XSPF_TRACK and inside[-1] in ("location", "title"):
            tracks[-1].setdefault(inside[-1], []).append(data)
        elif inside[:3] == _XSPF_TRACK and inside[-1] == "option":
            tracks[-1].setdefault("vlc", []).append(data)

    def refuse_entities(*_: object) -> None:
        raise UserError("it declares XML entities, which no playlist needs")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, lambda _: inside.pop()
    parser.CharacterDataHandler, parser.EntityDeclHandler = characters, refuse_entities
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise UserError(f"its XML is faulty ({error})") from error
    return list(filter(None, map(_xspf_entry, tracks)))


def _xspf_entry(track: dict[str, list[str]]) -> str:
    place = "".join(track.get("location") or track.get("title") or ()).strip()
    if place.lower().startswith("file:"):
        place = path_of_uri(place)
    elif "://" not in place:
        place = unquote(place, errors="surrogateescape")
    return place and place + _span("".join(track.get("vlc", ())))
