"""M3U and M3U8 playlist files."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from musrec_desktop.files import path_of_uri, read_text
from musrec_desktop.metadata.exports import ExportKind

MAX_PLAYLIST_MEGABYTES = 50
PLAYLIST_SUFFIXES = (".m3u", ".m3u8")
_SPAN_OPTION = re.compile(r"#EXTVLCOPT:(start|stop)-time=([0-9]{1,7}(?:\.[0-9]*)?)", re.IGNORECASE)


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
    @property
    def start(self) -> float: ...
    @property
    def end(self) -> float | None: ...


def _is_m3u(path: Path, text: str) -> bool:
    return path.suffix.lower() in PLAYLIST_SUFFIXES or text.lstrip("\ufeff").startswith("#EXTM3U")


M3U = ExportKind("playlist", "utf-8", _is_m3u)


def read_m3u(path: Path) -> list[str]:
    """The entries as written, but with file: addresses turned into paths.

    One that starts or stops inside its file ends in its start, as in `image.flac#t=25.4`.
    """
    text = read_text(path, megabytes=MAX_PLAYLIST_MEGABYTES).replace("\r", "\n")
    lines = (line.strip(" \t\ufeff") for line in text.split("\n"))
    entries = []
    times: dict[str, str] = {}
    for line in lines:
        if line and not line.startswith("#"):
            entries.append(_as_path(line) + (f"#t={times.get('start', 0)}" if times else ""))
            times = {}
        elif option := _SPAN_OPTION.match(line):
            times[option[1].lower()] = option[2]
    return entries


def write_m3u(path: Path, tracks: Iterable[Entry]) -> None:
    """Tracks under the playlist's own folder get relative paths, so the two can move together."""
    folder = os.path.join(os.path.dirname(os.path.realpath(path)), "")
    with M3U.writing(path) as file:
        file.write("#EXTM3U\n")
        for track in tracks:
            file.write(f"#EXTINF:{round(track.duration)},{track.headline}\n")
            for name, seconds in [("start", track.start), ("stop", track.end)]:
                if seconds:  # VLC's way to name a track of a CUE image
                    file.write(f"#EXTVLCOPT:{name}-time={seconds:.3f}\n")
            file.write(f"{_entry(track, folder)}\n")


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
