"""Importing a playlist that another player, perhaps on another computer, wrote."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.library.playlists import Playlist, create_playlist
from musrec_desktop.library.search.storage import current_catalogue
from musrec_desktop.library.tracks import tracks_by_id
from musrec_desktop.metadata.m3u import read_m3u, write_m3u
from musrec_desktop.text import counted, one_line, shown_path


class ImportedPlaylist(NamedTuple):
    playlist: Playlist
    missing: list[str]

    def __str__(self) -> str:
        text = (
            f"Imported {counted(len(self.playlist.track_ids), 'track')} as “{self.playlist.name}”."
        )
        if self.missing:
            first = one_line(self.missing[0])
            text += f" {len(self.missing):,} matched no track, or several, such as {first}"
        return text


def import_playlist(library: Library, path: Path) -> ImportedPlaylist:
    if not (entries := read_m3u(path)):
        raise UserError(f"{shown_path(path)} names no tracks")
    names = {_file_name(entry) for entry in entries}
    _, catalogue = current_catalogue(library)
    paths = map(os.fsdecode, catalogue.values("path", np.arange(len(catalogue))))
    namesakes = {
        own: int(catalogue.ids[row]) for row, own in enumerate(paths) if _file_name(own) in names
    }
    finder = _Finder(namesakes, os.path.dirname(os.path.realpath(path)))
    found = [finder.find(entry) for entry in entries]
    if not any(found):
        raise UserError(
            f"None of the {len(entries):,} entries of {shown_path(path)} is in the library"
        )
    playlist = create_playlist(library, shown_path(Path(path.stem)), list(filter(None, found)))
    return ImportedPlaylist(
        playlist, [entry for entry, hit in zip(entries, found, strict=True) if not hit]
    )


def export_tracks(library: Library, path: Path, track_ids: Sequence[int]) -> None:
    write_m3u(path, tracks_by_id(library, track_ids))


class _Finder:
    """By exact path, or else by the longest ending that only one track has."""

    def __init__(self, ids_by_path: dict[str, int], folder: str) -> None:
        self._folder = folder
        self._by_path = ids_by_path
        self._by_ending: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for path, track_id in self._by_path.items():
            for ending in _endings(path):
                self._by_ending[ending].append(track_id)

    def find(self, entry: str) -> int | None:
        if "://" in entry:
            return None
        for spelling in (entry, entry.replace("\\", "/")):
            path = os.path.normpath(os.path.join(self._folder, spelling))
            if track_id := self._by_path.get(path):
                return track_id
        endings = _endings(entry)
        # A name like "01.mp3" says too little, unless it is all that the entry gives.
        for ending in endings[:-1] or endings:
            if candidates := self._by_ending.get(ending):
                return candidates[0] if len(candidates) == 1 else None
        return None


def _file_name(path: str) -> str:
    return _comparable(path[max(path.rfind("/"), path.rfind("\\")) + 1 :])


def _comparable(path: str) -> str:
    """As Windows and macOS compare names."""
    return unicodedata.normalize("NFC", path).casefold()


def _endings(path: str) -> list[tuple[str, ...]]:
    """Longest first."""
    parts = re.split(r"[/\\]+", _comparable(path))
    parts = [part for part in parts if part.strip(".") and not part.endswith(":")][-4:]
    return [tuple(parts[start:]) for start in range(len(parts))]
