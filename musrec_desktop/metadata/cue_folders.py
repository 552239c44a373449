"""Telling which of a folder's CUE sheets describes which of its files."""

import os
import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.files import read_text
from musrec_desktop.metadata.cue_sheets import MAX_SHEET_MEGABYTES, Sheet, parse_sheet
from musrec_desktop.metadata.formats import AUDIO_SUFFIXES
from musrec_desktop.text import one_line, shown_path

_MAX_STAMPED_FILES = 99


class SheetFiles(NamedTuple):
    """The names of a folder's CUE sheets and music files."""

    folder: bytes = b""  # ends in a separator
    names: tuple[bytes, ...] = ()
    music: tuple[bytes, ...] = ()  # the music files; none if there are very many
    stamp: int = 0  # a checksum of the names and the sheets' sizes and times; 0 without sheets

    @classmethod
    def of(cls, folder: bytes, names: Sequence[bytes], music: Sequence[bytes]) -> "SheetFiles":
        # In a huge folder, each new song would otherwise have all the others read again.
        music = music if len(music) <= _MAX_STAMPED_FILES else ()
        versions = [(name, _version(folder + name)) for name in names]
        stamp = 1 + zlib.crc32(repr([versions, *music]).encode())
        return cls(folder, tuple(names), tuple(music), stamp)


class SheetMatch(NamedTuple):
    name: bytes  # of the sheet; empty if it is embedded
    sheet: Sheet
    file: str  # as the sheet spells it


class FolderSheets:
    """A folder's CUE sheets, parsed. `encoding` overrides the one that is detected."""

    def __init__(self, files: SheetFiles, encoding: str = "") -> None:
        self.problems: dict[str, str] = {}  # by sheet
        self.all_read = True  # False after an I/O error, which is no fault of the sheet
        self._by_name: dict[str, list[SheetMatch]] = defaultdict(list)
        self._by_stem: dict[str, list[SheetMatch]] = defaultdict(list)
        self._by_sheet_name: dict[str, list[SheetMatch]] = defaultdict(list)
        self._music = [os.fsdecode(name) for name in files.music]
        for name in files.names:
            path = Path(os.fsdecode(files.folder + name))
            try:
                text = read_text(path, megabytes=MAX_SHEET_MEGABYTES)
                text = path.read_text(encoding, "replace") if encoding else text
                self._add(name, parse_sheet(text))
            except UserError as error:
                self.problems[path.name] = str(error).replace(shown_path(path), "It", 1)
            except OSError as error:
                self.problems[path.name], self.all_read = str(error.strerror), False

    def matches(self, name: bytes) -> list[SheetMatch]:
        """The sheets that may describe a file, best first. FILE lines often have an old name."""
        text = os.fsdecode(name)
        return [
            *self._by_name.get(comparable_name(text), ()),
            *self._by_stem.get(_stem(text), ()),
            *self._by_sheet_name.get(_stem(text), ()),
        ]

    def problems_for(self, name: bytes) -> list[tuple[str, str]]:
        """The sheet problems to store with this file: its own, or all for a folder's first."""
        text = os.fsdecode(name)
        return [
            (sheet, problem)
            for sheet, problem in self.problems.items()
            if self._music[:1] == [text] or _sheet_stem(sheet) == _stem(text)
        ]

    def _add(self, name: bytes, sheet: Sheet) -> None:
        stems, absent = set(map(_stem, self._music)), []
        for file in sheet.files:
            self._by_name[comparable_name(file)].append(SheetMatch(name, sheet, file))
            self._by_stem[_stem(file)].append(SheetMatch(name, sheet, file))
            if _stem(file) not in stems:
                absent.append(file)
        if len(sheet.files) == len(absent) == 1:
            stem = min(stems) if len(stems) == 1 else _sheet_stem(os.fsdecode(name))
            self._by_sheet_name[stem].append(SheetMatch(name, sheet, absent[0]))
            if stem in stems:
                return
        # A sheet that was left beside the pieces of its image is no fault.
        if absent and 0 < len(self._music) < sum(track.is_audio for track in sheet.tracks):
            self.problems[os.fsdecode(name)] = (
                f"It names “{one_line(absent[0][:200])}”, which is not among the music beside it"
            )


def files_of_sheet(path: Path) -> list[Path]:
    """The music files that a sheet describes. Raises UserError if there are none."""
    music = sorted(one for one in path.parent.iterdir() if one.suffix.lower() in AUDIO_SUFFIXES)
    names = tuple(os.fsencode(one.name) for one in music)
    folder = os.path.join(bytes(path.parent), b"")
    sheets = FolderSheets(SheetFiles(folder, (os.fsencode(path.name),), names))
    if found := [one for one, name in zip(music, names, strict=True) if sheets.matches(name)]:
        return found
    reason = sheets.problems.get(path.name, "It describes no music file beside it")
    raise UserError(f"{shown_path(path)} cannot be used. {reason}")


def comparable_name(path: str) -> str:
    """The last part of a path, as Windows and macOS compare it."""
    return unicodedata.normalize("NFC", re.split(r"[/\\]", path)[-1]).casefold()


def _stem(path: str) -> str:
    stem, suffix = os.path.splitext(name := comparable_name(path))
    return stem if suffix in AUDIO_SUFFIXES else name


def _sheet_stem(name: str) -> str:
    """The stem that a sheet shares with its music: "a" for both "a.cue" and "a.flac.cue"."""
    return _stem(name.rpartition(".")[0])


def _version(path: bytes) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
