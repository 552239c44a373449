"""Importing a playlist that another player, perhaps on another computer, wrote."""

import os
import re
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.library.m3u import read_m3u
from musrec_desktop.library.playlists import Playlist, create_playlist
from musrec_desktop.library.tracks import Track, all_tracks
from musrec_desktop.text import counted, shown_path


class ImportedPlaylist(NamedTuple):
    playlist: Playlist
    missing: list[str]

    def __str__(self) -> str:
        text = (
            f"Imported {counted(len(self.playlist.track_ids), 'track')} as “{self.playlist.name}”."
        )
        if self.missing:
            first = shown_path(os.fsencode(self.missing[0]))
            text += f" {len(self.missing):,} matched no track, or several, such as {first}"
        return text


def import_playlist(library: Library, path: Path) -> ImportedPlaylist:
    entries = read_m3u(path)
    finder = _Finder(all_tracks(library), os.path.realpath(path.parent))
    found = [finder.find(entry) for entry in entries]
    if not any(found):
        raise UserError(
            f"None of the {len(entries):,} entries of {shown_path(path)} is in the library"
        )
    playlist = create_playlist(library, shown_path(Path(path.stem)), list(filter(None, found)))
    return ImportedPlaylist(
        playlist, [entry for entry, hit in zip(entries, found, strict=True) if not hit]
    )


class _Finder:
    """By exact path, or else by the longest ending that only one track has."""

    def __init__(self, tracks: list[Track], folder: str) -> None:
        self._folder = folder
        self._by_path = {os.fsdecode(track.path): track.id for track in tracks}
        self._by_ending: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for path, track_id in self._by_path.items():
            for ending in _endings(path):
                self._by_ending[ending].append(track_id)

    def find(self, entry: str) -> int | None:
        if "://" in entry:
            return None
        for spelling in (entry, entry.replace("\\", "/")):
            if track_id := self._by_path.get(
                os.path.normpath(os.path.join(self._folder, spelling))
            ):
                return track_id
        endings = _endings(entry)
        # A name like "01.mp3" says too little, unless it is all that the entry gives.
        for ending in endings[:-1] or endings:
            if candidates := self._by_ending.get(ending):
                return candidates[0] if len(candidates) == 1 else None
        return None


def _endings(path: str) -> list[tuple[str, ...]]:
    """Longest first, as Windows and macOS compare them."""
    parts = re.split(r"[/\\]+", unicodedata.normalize("NFC", path).casefold())
    parts = [part for part in parts if part.strip(".") and not part.endswith(":")][-4:]
    return [tuple(parts[start:]) for start in range(len(parts))]
