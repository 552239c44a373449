"""Importing a playlist that another player, perhaps on another computer, wrote."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.library.playlists import Playlist, create_playlist
from musrec_desktop.library.search.paths import PathEndings, last_parts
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
    _, catalogue = current_catalogue(library)
    paths = map(os.fsdecode, catalogue.values("path", np.arange(len(catalogue))))
    ids_by_path = dict(zip(paths, catalogue.ids.tolist(), strict=True))
    finder = _Finder(ids_by_path, os.path.dirname(os.path.realpath(path)))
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
        self._endings = PathEndings(ids_by_path)

    def find(self, entry: str) -> int | None:
        if "://" in entry:
            return None
        for spelling in (entry, entry.replace("\\", "/")):
            path = os.path.normpath(os.path.join(self._folder, spelling))
            if track_id := self._by_path.get(path):
                return track_id
        length, paths = self._endings.longest(entry)
        # A name like "01.mp3" says too little, unless it is all that the entry gives.
        is_enough = length >= min(2, len(last_parts(entry)))
        return self._by_path[paths[0]] if is_enough and len(paths) == 1 else None
