"""A folder that music is copied to, and the record in it of which files musrec put there."""

import errno
import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.files import (
    DRAFT_PREFIX,
    UNSUPPORTED,
    atomic_write,
    flush_to_disk,
    is_on_mtp,
)
from musrec_desktop.library.scan.own_copies import (
    MARKER_NAME,
    MARKER_TEXT,
    MAX_RECORD_BYTES,
    RECORD_NAME,
)
from musrec_desktop.playlists.copying.device import lacks_room
from musrec_desktop.text import shown_path

_HEADER = '{"about": "The files that musrec copied here. It changes no others.", "format": 1}\n'
_CHUNK_BYTES = 4_000_000
_HEAD_BYTES = 256


class Copy(NamedTuple):
    name: str  # below the folder, with forward slashes
    source: str  # empty for a playlist file
    start: float  # seconds into the source
    version: str  # changes with the source, and with how the copy is made
    size: int
    modified_ns: int
    sha256: str
    playlists: list[str]  # the names of those that list it


class _Started(NamedTuple):
    """A line of the record that is written before a copy, to recognise a part of it later."""

    started: str  # the copy's name
    size: int
    head: str  # its first bytes, in hexadecimal

    def begins_with(self, path: Path) -> bool:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES).hex()
        return path.stat().st_size <= self.size and self.head.startswith(head)


class CopyFolder:
    """A folder and its record. A copy is recorded once whole, so a cut run loses nothing."""

    def __init__(self, path: Path) -> None:
        self.path, self._record = path, path / RECORD_NAME
        self._device = path.stat().st_dev
        self.copies, self._unfinished = self._read_record()
        self._names_seen = set(self.copies)
        self._spellings: dict[str, dict[str, str]] = {}

    def start_record(self) -> None:
        if not self._record.exists() or self._record.stat().st_size < len(_HEADER):
            self._write_record(_HEADER)

    def hide_from_scans(self) -> None:
        with suppress(FileExistsError), (self.path / MARKER_NAME).open("x") as marker:
            marker.write(MARKER_TEXT)

    def remove_parts(self) -> None:
        """Remove what is left of copies that were being written when the device went."""
        for started in self._unfinished:
            target, known = self.path / started.started, self.copies.get(started.started)
            candidates = list(target.parent.glob(f"{DRAFT_PREFIX}*"))
            if not (known and self.is_own(known)):
                candidates.append(target)
            for path in candidates:
                if self._is_plain_file(path) and started.begins_with(path):
                    path.unlink()

    def check_connected(self) -> None:
        """Raise UserError if the device has gone. Its mount point may remain, on the computer."""
        with suppress(OSError):
            if self.path.stat().st_dev == self._device and self._record.is_file():
                return
        raise UserError(
            f"{shown_path(self.path)} is no longer there. Connect the device and copy again"
        )

    def is_own(self, copy: Copy) -> bool:
        """Whether the file is as musrec left it. FAT's times shift, so they cannot tell alone."""
        path = self.path / copy.name
        if not self._is_plain_file(path):
            return False
        if (status := path.stat()).st_size != copy.size:
            return False
        if status.st_mtime_ns != copy.modified_ns:
            if _sha256(path) != copy.sha256:
                return False
            self.copies[copy.name] = copy._replace(modified_ns=status.st_mtime_ns)
        return True

    def spelt(self, parts: Iterable[str]) -> str:
        """The path in the letter case of what is there already, since FAT ignores case."""
        name = ""
        for part in parts:
            if name not in self._spellings:
                folder = self.path / name
                there = sorted(os.listdir(folder)) if folder.is_dir() else []
                self._spellings[name] = {one.casefold(): one for one in there}
            name += self._spellings[name].setdefault(part.casefold(), part) + "/"
        return name[:-1]

    def write(self, source: Path, copy: Copy) -> Iterator[None]:
        """Write and record a copy. It yields now and then, so that it can be dropped."""
        target, digest, size = self.path / copy.name, hashlib.sha256(), source.stat().st_size
        self._check_replaceable(copy.name)
        try:
            with source.open("rb") as reader:
                self._append(_Started(copy.name, size, reader.read(_HEAD_BYTES).hex()))
                reader.seek(0)
                for folder in reversed(Path(copy.name).parents[:-1]):
                    (self.path / folder).mkdir(exist_ok=True)
                with self._draft(copy.name) as draft, draft.open("wb") as writer:
                    while chunk := reader.read(_CHUNK_BYTES):
                        writer.write(chunk)
                        digest.update(chunk)
                        yield
        except OSError as error:
            if error.errno == errno.EIO and lacks_room(self.path, size):  # MTP's only error
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), target) from error
            raise
        status = target.stat()
        copy = copy._replace(
            size=status.st_size, modified_ns=status.st_mtime_ns, sha256=digest.hexdigest()
        )
        self.copies[copy.name] = copy
        self._names_seen.add(copy.name)
        self._append(copy)

    def check_playlist(self, name: str) -> None:
        path, known = self.path / name, self.copies.get(name)
        if path.exists() and path.stat().st_size and not (known and self.is_own(known)):
            raise UserError(
                f"{shown_path(path)} was not copied here by musrec, or has been changed since; "
                "remove it or choose another place"
            )

    def remove(self, copy: Copy) -> bool:
        """Remove a copy, if its original is still there, and the folders that it leaves empty."""
        if is_removed := os.path.exists(copy.source) and self.is_own(copy):
            (self.path / copy.name).unlink()
            with suppress(OSError):
                for folder in Path(copy.name).parents[:-1]:
                    (self.path / folder).rmdir()
        if is_removed or not (self.path / copy.name).exists():
            del self.copies[copy.name]
        return is_removed

    def save(self) -> None:
        """Rewrite the record, with a line for each copy."""
        self.check_connected()
        stored, _ = self._read_record()  # another computer may have added to it
        self.copies |= {name: stored[name] for name in stored.keys() - self._names_seen}
        self._names_seen |= stored.keys()
        text = _HEADER + "".join(map(_line, self.copies.values()))
        if self._record.read_bytes() != text.encode():
            self._write_record(text)

    @contextmanager
    def _draft(self, name: str) -> Iterator[Path]:
        """Yield the path to write a copy to, which is removed if the block fails."""
        target = self.path / name
        if is_on_mtp(self.path):
            try:
                yield target
                flush_to_disk(target)
            except BaseException:
                with suppress(OSError):
                    target.unlink()
                raise
            return
        with atomic_write(target) as draft:
            yield draft
            self.check_connected()
            self._check_replaceable(name)

    def _check_replaceable(self, name: str) -> None:
        path, known = self.path / name, self.copies.get(name)
        is_empty = self._is_plain_file(path) and not path.stat().st_size
        if os.path.lexists(path) and not is_empty and not (known and self.is_own(known)):
            raise UserError(f"Another program has put a file at {name} meanwhile")

    def _is_plain_file(self, path: Path) -> bool:
        inside = path.parent.resolve().is_relative_to(self.path)
        return inside and not path.is_symlink() and path.is_file()

    def _append(self, line: Copy | _Started) -> None:
        self.check_connected()
        try:
            with self._record.open("a", encoding="ascii") as record:
                record.write("\n" + _line(line))  # the line before may have been cut short
        except OSError as error:
            if error.errno not in UNSUPPORTED:
                raise
            if isinstance(line, Copy):  # WebDAV cannot append
                self.save()

    def _write_record(self, text: str) -> None:
        with atomic_write(self._record) as draft:
            draft.write_bytes(text.encode())

    def _read_record(self) -> tuple[dict[str, Copy], list[_Started]]:
        """The copies by name, and those that were not finished. A name's last line counts."""
        copies, unfinished = {}, {}
        for fields in self._record_lines():
            with suppress(TypeError):
                if "started" in fields:
                    started = _Started(**fields)
                    if _is_below_folder(started.started):
                        unfinished[started.started] = started
                elif _is_below_folder((copy := Copy(**fields)).name):
                    copies[copy.name] = copy
                    unfinished.pop(copy.name, None)
        return copies, list(unfinished.values())

    def _record_lines(self) -> Iterator[Any]:
        if not os.path.lexists(self._record):
            return
        is_small = (
            self._is_plain_file(self._record) and self._record.stat().st_size < MAX_RECORD_BYTES
        )
        text = self._record.read_text("ascii", "replace") if is_small else None
        if text is None or not _HEADER.startswith(text[: len(_HEADER)]):
            raise UserError(f"{shown_path(self._record)} is not this musrec's record of copies")
        for line in text.splitlines()[1:]:
            with suppress(ValueError):  # a line that is empty, or was cut short
                yield json.loads(line)


def _is_below_folder(name: str) -> bool:
    return not Path(name).is_absolute() and ".." not in Path(name).parts


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _line(entry: Copy | _Started) -> str:
    return json.dumps(entry._asdict()) + "\n"
