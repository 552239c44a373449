"""A folder that music is copied to, and the record in it of which files musrec put there."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.files import atomic_write
from musrec_desktop.text import shown_path

RECORD_NAME = ".musrec.jsonl"
_HEADER = '{"about": "The files that musrec copied here. It changes no others.", "format": 1}\n'
_MAX_RECORD_BYTES = 200_000_000
_CHUNK_BYTES = 4_000_000


class Copy(NamedTuple):
    name: str  # below the folder, with forward slashes
    source: str  # empty for a playlist file
    start: float  # seconds into the source
    version: str  # changes with the source, and with how the copy is made
    size: int
    modified_ns: int
    sha256: str
    playlists: list[str]  # the names of those that list it


class CopyFolder:
    """A copy is recorded as soon as it is whole, so a run that is cut short loses nothing."""

    def __init__(self, path: Path) -> None:
        self.path, self._record = path, path / RECORD_NAME
        self.copies = {copy.name: copy for copy in self._read_record()}  # the last line counts
        self._spellings: dict[str, dict[str, str]] = {}

    def is_own(self, copy: Copy) -> bool:
        """Whether the file is as musrec left it. FAT's times shift, so they cannot tell alone."""
        path = self.path / copy.name
        inside = path.parent.resolve().is_relative_to(self.path)
        if not inside or path.is_symlink() or not path.is_file():
            return False
        if (status := path.stat()).st_size != copy.size:
            return False
        if status.st_mtime_ns != copy.modified_ns:
            if _sha256(path) != copy.sha256:
                return False
            self.copies[copy.name] = copy._replace(modified_ns=status.st_mtime_ns)
        return True

    def spelt(self, parts: Iterable[str]) -> str:
        """A name in the letter case of what is there already, since FAT ignores case."""
        name = ""
        for part in parts:
            if name not in self._spellings:
                folder = self.path / name
                there = sorted(os.listdir(folder)) if folder.is_dir() else []
                self._spellings[name] = {one.casefold(): one for one in there}
            name += self._spellings[name].setdefault(part.casefold(), part) + "/"
        return name[:-1]

    def write(self, source: Path, copy: Copy) -> Iterator[None]:
        """Yields now and then, so that it can be dropped. Size, time and digest are filled in."""
        target, digest = self.path / copy.name, hashlib.sha256()
        target.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(target) as draft:
            with source.open("rb") as reader, draft.open("wb") as writer:
                while chunk := reader.read(_CHUNK_BYTES):
                    writer.write(chunk)
                    digest.update(chunk)
                    yield
            known = self.copies.get(copy.name)
            if os.path.lexists(target) and not (known and self.is_own(known)):
                raise UserError(f"Another program has put a file at {copy.name} meanwhile")
        self._add(copy._replace(sha256=digest.hexdigest()))

    def check_playlist(self, name: str) -> None:
        path, known = self.path / name, self.copies.get(name)
        if path.exists() and path.stat().st_size and not (known and self.is_own(known)):
            raise UserError(
                f"{shown_path(path)} was not copied here by musrec, or has been changed since; "
                "remove it or choose another place"
            )

    def add_playlist(self, name: str) -> None:
        """Record a playlist file that has just been written."""
        self._add(Copy(name, "", 0, "", 0, 0, _sha256(self.path / name), [name]))

    def remove(self, copy: Copy) -> bool:
        """Only while the original is there, and with the folders that it leaves empty."""
        if is_removed := os.path.exists(copy.source) and self.is_own(copy):
            (self.path / copy.name).unlink()
            with suppress(OSError):
                for folder in Path(copy.name).parents[:-1]:
                    (self.path / folder).rmdir()
        if is_removed or not (self.path / copy.name).exists():
            del self.copies[copy.name]
        return is_removed

    def save(self) -> None:
        text = _HEADER + "".join(map(_line, self.copies.values()))
        if not self._record.exists() or self._record.read_bytes() != text.encode():
            with atomic_write(self._record) as draft:
                draft.write_bytes(text.encode())

    def _add(self, copy: Copy) -> None:
        status = (self.path / copy.name).stat()
        self.copies[copy.name] = copy._replace(size=status.st_size, modified_ns=status.st_mtime_ns)
        with self._record.open("a", encoding="ascii") as record:
            record.write(_line(self.copies[copy.name]))

    def _read_record(self) -> Iterator[Copy]:
        if not os.path.lexists(self._record):
            return
        is_plain = self._record.is_file() and not self._record.is_symlink()
        is_small = is_plain and self._record.stat().st_size < _MAX_RECORD_BYTES
        text = self._record.read_text("ascii", "replace") if is_small else ""
        if not text.startswith(_HEADER):
            raise UserError(f"{shown_path(self._record)} is not this musrec's record of copies")
        for line in text.splitlines()[1:]:
            with suppress(ValueError, TypeError):  # a line that was cut short
                copy = Copy(**json.loads(line))
                if not Path(copy.name).is_absolute() and ".." not in Path(copy.name).parts:
                    yield copy


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _line(copy: Copy) -> str:
    return json.dumps(copy._asdict()) + "\n"
