"""Importing a playlist that another player, perhaps on another computer, wrote."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.library.hidden_duplicates import stand_ins_by_hidden_path
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.paths import PathEndings, last_parts
from musrec_desktop.library.search.storage import current_catalogue
from musrec_desktop.library.tracks import find_tracks, tracks_by_id
from musrec_desktop.metadata.cue_sheets import CUE_SUFFIX
from musrec_desktop.metadata.formats import AUDIO_SUFFIXES
from musrec_desktop.metadata.m3u import write_m3u
from musrec_desktop.metadata.playlist_formats import read_playlist
from musrec_desktop.playlists.stored import Playlist, create_playlist
from musrec_desktop.text import counted, one_line, shown_path

_ENTRIES_LOOKED_FOR = 20  # on disk, to explain a refusal
# One track of a CUE image: by its start, or by its number as musrec, Audacious and MPD write it.
_PART = re.compile(
    r"(.+\.\w+)(?:#t=(?P<start>[0-9]{1,7}\.?[0-9]*)|(?:[#?]|/track)0*(?P<number>[0-9]{1,4}))"
)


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
    entries, encoding = read_playlist(path)
    if not entries:
        raise UserError(f"{shown_path(path)} names no tracks")
    _, catalogue = current_catalogue(library)
    folder = os.path.dirname(os.path.realpath(path))
    find = cache(_Finder(library, catalogue, folder).find)
    found = [next(filter(None, map(find, _spellings(entry, encoding))), []) for entry in entries]
    if not any(found):
        raise UserError(
            f"None of the {len(entries):,} entries of {shown_path(path)} is in the library"
            + _likely_cause(entries, encoding, folder)
        )
    playlist = create_playlist(library, shown_path(Path(path.stem)), [*chain(*found)])
    return ImportedPlaylist(
        playlist, [entry for entry, hit in zip(entries, found, strict=True) if not hit]
    )


def _spellings(entry: str, encoding: str) -> Iterator[str]:
    """The paths that an entry may stand for."""
    yield entry
    if "%" in entry:  # VLC writes relative paths as addresses
        yield unquote(entry, errors="surrogateescape")
    if not entry.isascii() and not encoding.lower().startswith("utf"):
        with suppress(UnicodeError):  # a few accents fit many code pages, and this is the usual one
            yield entry.encode(encoding).decode("cp1252")


def _likely_cause(entries: list[str], encoding: str, folder: str) -> str:
    if all("://" in entry for entry in entries):
        return ": they are web addresses, and musrec plays only files"
    paths = (
        os.path.join(folder, spelling.replace("\\", "/"))
        for entry in entries[:_ENTRIES_LOOKED_FOR]
        for spelling in _spellings(entry, encoding)
    )
    if present := next(filter(os.path.isfile, paths), None):
        if Path(present).suffix.lower() in AUDIO_SUFFIXES:
            return f"; add the folder {one_line(os.path.dirname(os.path.normpath(present)))} first"
        return f": {one_line(present)} is not a kind of file that musrec plays"
    return f", and no file is where it says, such as {one_line(entries[0][:200])}"


def export_tracks(library: Library, path: Path, track_ids: Sequence[int]) -> None:
    write_m3u(path, tracks_by_id(library, track_ids))


class _Finder:
    """Finds an entry's tracks by exact path, or else by the longest ending that only one has."""

    def __init__(self, library: Library, catalogue: Catalogue, folder: str) -> None:
        self._catalogue, self._folder = catalogue, folder
        self._by_path: dict[str, list[int]] = defaultdict(list)
        rows = np.argsort(catalogue.numbers["start"], kind="stable")
        paths = map(os.fsdecode, catalogue.values("path", rows))
        for path, track_id in zip(paths, catalogue.ids[rows].tolist(), strict=True):
            self._by_path[path].append(track_id)
        for hidden, stand_in_ids in stand_ins_by_hidden_path(library).items():
            self._by_path.setdefault(os.fsdecode(hidden), stand_in_ids)
        self._endings = PathEndings(self._by_path)
        self._of_sheet = cache(lambda path: [one.id for one in find_tracks(library, Path(path))])

    def find(self, entry: str) -> list[int]:
        """The ids of an entry's tracks. A CUE sheet or its image stands for all of its own."""
        if (ids := self._of_file(entry)) or not (part := _PART.fullmatch(entry)):
            return ids
        tracks = self._catalogue.select(self._of_file(part[1]))
        if part["number"]:
            return [track.id for track in tracks if track.cue_track == part["number"]]
        start = float(part["start"])  # it may be rounded, or lie in the pregap
        nearest = min(tracks, key=lambda track: abs(track.start - start), default=None)
        return [nearest.id] if nearest else []

    def _of_file(self, entry: str) -> list[int]:
        if "://" in entry or "\0" in entry:
            return []
        for spelling in (entry, entry.replace("\\", "/")):
            path = os.path.normpath(os.path.join(self._folder, spelling))
            is_sheet = path.lower().endswith(CUE_SUFFIX)
            if ids := self._of_sheet(path) if is_sheet else self._by_path.get(path):
                return ids
        length, paths = self._endings.longest(entry)
        # A name like "01.mp3" says too little, unless it is all that the entry gives.
        is_enough = length >= min(2, len(last_parts(entry)))
        return self._by_path[paths[0]] if is_enough and len(paths) == 1 else []
