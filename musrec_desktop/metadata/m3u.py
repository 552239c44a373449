"""M3U and M3U8 playlist files."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from musrec_desktop.files import path_of_uri, read_text
from musrec_desktop.metadata.exports import ExportKind

MAX_PLAYLIST_MEGABYTES = 50
PLAYLIST_SUFFIXES = (".m3u", ".m3u8")


class Entry(Protocol):
    """What a playlist file says of a track."""

    @property
    def path(self) -> bytes: ...
    @property
    def uri(self) -> str: ...
    @property
    def duration(self) -> float: ...
    @property
    def headline(self) -> str: ...


def _is_m3u(path: Path, text: str) -> bool:
    return path.suffix.lower() in PLAYLIST_SUFFIXES or text.lstrip("\ufeff").startswith("#EXTM3U")


M3U = ExportKind("playlist", "utf-8", _is_m3u)


def read_m3u(path: Path) -> list[str]:
    """The entries as written, but with file: addresses turned into paths."""
    text = read_text(path, megabytes=MAX_PLAYLIST_MEGABYTES).replace("\r", "\n")
    lines = (line.strip(" \t\ufeff") for line in text.split("\n"))
    return [_as_path(line) for line in lines if line and not line.startswith("#")]


def write_m3u(path: Path, tracks: Iterable[Entry]) -> None:
    """Tracks under the playlist's own folder get relative paths, so the two can move together."""
    folder = os.path.join(os.path.dirname(os.path.realpath(path)), "")
    with M3U.writing(path) as file:
        file.write("#EXTM3U\n")
        for track in tracks:
            file.write(
                f"#EXTINF:{round(track.duration)},{track.headline}\n{_entry(track, folder)}\n"
            )


def _entry(track: Entry, folder: str) -> str:
    path = os.fsdecode(track.path)
    if not path.isprintable():  # a line break, or bytes that are not text
        return track.uri
    relative = path.removeprefix(folder)
    return path if relative.startswith(("#", " ", '"', "file:")) else relative


def _as_path(line: str) -> str:
    if line.lower().startswith("file:"):
        return path_of_uri(line)
    return line[1:-1] if line[0] == line[-1] == '"' else line
