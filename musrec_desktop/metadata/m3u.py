"""Writing M3U playlist files."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from musrec_desktop.metadata.exports import ExportKind

_SUFFIXES = (".m3u", ".m3u8")


class M3uTrack(Protocol):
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
    return path.suffix.lower() in _SUFFIXES or text.lstrip("\ufeff").startswith("#EXTM3U")


M3U = ExportKind("playlist", "utf-8", _is_m3u)


def write_m3u(path: Path, tracks: Iterable[M3uTrack]) -> None:
    """Write a playlist. Tracks under its folder get relative paths, so both can move together."""
    folder = os.path.join(os.path.dirname(os.path.realpath(path)), "")
    with M3U.writing(path) as file:
        file.write("#EXTM3U\n")
        for track in tracks:
            file.write(f"#EXTINF:{round(track.duration)},{track.headline}\n")
            for name, seconds in [("start", track.start), ("stop", track.end)]:
                if seconds:  # VLC's way to name a track of a CUE image
                    file.write(f"#EXTVLCOPT:{name}-time={seconds:.3f}\n")
            file.write(f"{_entry(track, folder)}\n")


def _entry(track: M3uTrack, folder: str) -> str:
    path = os.fsdecode(track.path)
    if not path.isprintable():  # a line break, or bytes that are not text
        return track.uri
    relative = path.removeprefix(folder)
    if relative == path or relative.startswith(("#", " ", '"', "file:")):
        return path
    return relative.replace(os.sep, "/")  # which Windows reads too, and phones need
