"""Finding the music files under the library's roots. Workers load this, so it imports little."""

import os
import stat
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from musrec_desktop.files import DRAFT_PREFIX, is_online_only, remove_if_abandoned
from musrec_desktop.library.scan.own_copies import MARKER_NAME, copies_in
from musrec_desktop.metadata.containers import is_audio_only
from musrec_desktop.metadata.cue_folders import SheetFiles
from musrec_desktop.metadata.cue_sheets import CUE_SUFFIX
from musrec_desktop.metadata.formats import (
    AUDIO_OR_VIDEO_SUFFIXES,
    AUDIO_SUFFIXES,
    LEFT_OUT_SUFFIXES,
)

_SUFFIXES = tuple(os.fsencode(suffix) for suffix in AUDIO_SUFFIXES)
MAY_BE_VIDEO = tuple(map(os.fsencode, AUDIO_OR_VIDEO_SUFFIXES))
_LEFT_OUT = tuple(map(os.fsencode, LEFT_OUT_SUFFIXES))
_SHEET_SUFFIX = os.fsencode(CUE_SUFFIX)
_MARKER = os.fsencode(MARKER_NAME)
_NO_SHEETS = SheetFiles()
# Not every name that begins with a dot is ignored: there are albums like "...And Justice for All".
_IGNORED_PREFIXES = (
    b"._", b".AppleDouble", b".Trash", b".stversions", b".snapshot", b".git", b".musrec-",
    b"__MACOSX", b"$RECYCLE.BIN", b"$Recycle.Bin", b"@eaDir", b"#recycle", b"lost+found",
    b"System Volume Information",
)  # fmt: skip
_ONLINE_ONLY = "It is kept online only; have your cloud service keep it on this computer"


class Root(NamedTuple):
    """A folder or file that the owner added. A folder's path ends in a separator."""

    id: int
    path: bytes

    def holds(self, path: bytes) -> bool:
        return path == self.path or (self.is_folder and path.startswith(self.path))

    @property
    def is_folder(self) -> bool:
        return self.path.endswith(os.fsencode(os.sep))


class FoundFile(NamedTuple):
    root: Root
    relative: bytes
    size: int
    modified_ns: int
    sheets: SheetFiles = _NO_SHEETS

    @property
    def place(self) -> tuple[int, bytes]:
        return self.root.id, self.relative

    @property
    def path(self) -> bytes:
        return self.root.path + self.relative


class Walk:
    """Yields each music file once, following links that lead out of the roots."""

    def __init__(self, roots: Sequence[Root], excluded: tuple[bytes, ...] = ()) -> None:
        self.roots, self.excluded = roots, excluded
        self.unreadable: dict[bytes, str] = {}
        self.mounts: set[bytes] = set()  # folders on another drive than the folder above
        self.absent_roots: list[bytes] = []  # gone or empty, as a drive that is away leaves them
        self.absent_links: list[bytes] = []  # links to such a folder, with a separator at the end
        self.linked: set[bytes] = set()  # where links lead, perhaps on a drive that comes and goes
        self.left_out: Counter[str] = Counter()  # other audio and video files, by ending
        self.known_audio: set[tuple[bytes, int]] = set()  # by path below a root, and time
        self._visited: set[bytes] = set()
        self._copy_folders: list[bytes] = []

    def __iter__(self) -> Iterator[FoundFile]:
        sheets_in = cache(sheets_in_folder)
        for root in self.roots:
            if _is_gone_or_empty(os.path.dirname(root.path)):
                self.absent_roots.append(root.path)
            folders = [root.path] if root.is_folder else []
            if not folders and os.path.lexists(root.path):
                yield from self._file(root, root.path, sheets_in(os.path.dirname(root.path)))
            while folders:
                entries = self._entries(folder := folders.pop())
                names = [entry.name for entry in entries]
                music, sheets = _music_and_sheets(folder, names)
                if _MARKER in names:
                    self._copy_folders.append(folder)
                for name in self._without_own_copies(folder, music):
                    yield from filter(self._is_music, self._file(root, folder + name, sheets))
                for entry in entries:
                    if entry.name.lower().endswith(_LEFT_OUT) and not _is_dir(entry):
                        self._leave_out(entry.name)
                    if entry.is_symlink():
                        self._note_link(entry.path)
                folders += [
                    os.path.join(entry.path, b"") for entry in entries[::-1] if _is_dir(entry)
                ]

    def _entries(self, folder: bytes) -> list[os.DirEntry[bytes]]:
        if folder.startswith(self.excluded):
            return []
        try:
            if (real := os.path.realpath(folder)) in self._visited:
                return []
            self._visited.add(real)
            if os.stat(folder).st_dev != os.stat(os.path.dirname(folder[:-1]) or folder).st_dev:
                self.mounts.add(folder)
            with os.scandir(folder) as entries:
                return sorted(filter(self._is_wanted, entries), key=lambda entry: entry.name)
        except OSError as error:
            self.unreadable[folder] = str(error.strerror)
            return []

    def _without_own_copies(self, folder: bytes, names: list[bytes]) -> list[bytes]:
        """The record is read after the folder is listed, since a copy may be under way."""
        for copies in map(copies_in, filter(folder.startswith, self._copy_folders)):
            names = [name for name in names if folder + name not in copies]
        return names

    def _is_wanted(self, entry: os.DirEntry[bytes]) -> bool:
        if entry.name.startswith(_IGNORED_PREFIXES):
            if entry.name.startswith(DRAFT_PREFIX.encode()):
                remove_if_abandoned(Path(os.fsdecode(entry.path)))
            return False
        if not entry.is_symlink():
            return True
        target = os.path.join(os.path.realpath(entry.path), b"")
        return not any(
            root.holds(target) or root.holds(target[:-1]) or root.path.startswith(target)
            for root in self.roots
        )

    def _note_link(self, path: bytes) -> None:
        is_music = path.lower().endswith(_SUFFIXES)
        self.linked.add(os.path.dirname(os.path.realpath(path)) if is_music else path)
        if _is_gone_or_empty(path):
            self.absent_links.append(os.path.join(path, b""))

    def _is_music(self, file: FoundFile) -> bool:
        """False for an MP4 or WebM file with video. It is opened unless the library lists it."""
        may_be_video = file.relative.lower().endswith(MAY_BE_VIDEO)
        if may_be_video and (file.relative, file.modified_ns) not in self.known_audio:
            with suppress(OSError), open(file.path, "rb") as opened:  # the reader tells of errors
                if not is_audio_only(opened):
                    self._leave_out(file.relative)
                    return False
        return True

    def _leave_out(self, name: bytes) -> None:
        self.left_out[f".{name.rpartition(b'.')[2].decode().lower()}"] += 1

    def _file(self, root: Root, path: bytes, sheets: SheetFiles) -> Iterator[FoundFile]:
        try:
            status = os.stat(path)
        except OSError as error:
            self.unreadable[path] = str(error.strerror)
            return
        if is_online_only(status):
            self.unreadable[path] = _ONLINE_ONLY
        elif stat.S_ISREG(status.st_mode):
            yield FoundFile(
                root, path[len(root.path) :], status.st_size, status.st_mtime_ns, sheets
            )


def sheets_in_folder(folder: bytes) -> SheetFiles:
    try:
        names = sorted(
            name for name in os.listdir(folder) if not name.startswith(_IGNORED_PREFIXES)
        )
    except OSError:
        return _NO_SHEETS
    return _music_and_sheets(os.path.join(folder, b""), names)[1]


def _music_and_sheets(folder: bytes, names: list[bytes]) -> tuple[list[bytes], SheetFiles]:
    music = [name for name in names if name.lower().endswith(_SUFFIXES)]
    sheets = [name for name in names if name.lower().endswith(_SHEET_SUFFIX)]
    sheets = [name for name in sheets if not _is_placeholder(folder + name)]
    return music, SheetFiles.of(folder, sheets, music) if sheets else _NO_SHEETS


def _is_placeholder(path: bytes) -> bool:
    with suppress(OSError):  # the reader tells of errors
        return is_online_only(os.stat(path))
    return False


def is_unchanged(file: FoundFile) -> bool:
    try:
        status = os.stat(file.path)
    except OSError:
        return False
    return (status.st_size, status.st_mtime_ns) == (file.size, file.modified_ns)


def _is_gone_or_empty(folder: bytes) -> bool:
    try:
        with os.scandir(folder) as entries:
            return not any(entries)
    except OSError:
        return True


def _is_dir(entry: os.DirEntry[bytes]) -> bool:
    return os.path.isdir(entry.path) if entry.is_symlink() else entry.is_dir()
