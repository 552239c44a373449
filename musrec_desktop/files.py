"""Reading the user's text files, and writing so that a crash leaves the old file whole."""

import os
import re
import stat
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO
from urllib.parse import unquote

import platformdirs

from musrec_desktop.errors import UserError
from musrec_desktop.text import shown_path

SLOW_DISK_SECONDS = 0.002  # a seek takes longer on a spinning disk or over a network
DRAFT_PREFIX = ".musrec-"
_DRAFT_NAME = re.compile(r"\.musrec-(?:(?P<pid>\d{1,9})-)?[0-9a-f]{12}(?:[.-].*)?")
_XML_DECLARATION = re.compile(rb"""\s*<\?xml\s(?:[^>]*?encoding\s*=\s*["']([\w.-]+))?""")
_PRIORS: dict[str | None, float] = {"Windows-1252": 1.25}  # a few accents fit several code pages
_DRAFT_SECONDS = 3600  # no write leaves its draft untouched for this long


def check_size(path: Path, *, megabytes: int) -> None:
    if not stat.S_ISREG(path.stat().st_mode):
        raise UserError(f"{shown_path(path)} is not a regular file")
    if path.stat().st_size > megabytes * 1_000_000:
        raise UserError(f"{shown_path(path)} is over the limit of {megabytes} MB")


def open_text(path: Path, *, megabytes: int) -> TextIO:
    """Open a text file in any common encoding. Line endings are left as they are."""
    check_size(path, megabytes=megabytes)
    if (encoding := _encoding_of(path.read_bytes())) is None:
        raise UserError(f"{shown_path(path)} is not a text file")
    return path.open(encoding=encoding, errors="replace", newline="")


def read_text(path: Path, *, megabytes: int) -> str:
    with open_text(path, megabytes=megabytes) as file:
        return file.read()


def start_of_text(path: Path) -> str | None:
    """The first 100 KB of a file, or None if that is not text."""
    with path.open("rb") as file:
        data = file.read(100_000)
    return (encoding := _encoding_of(data)) and data.decode(encoding, "replace")


def _encoding_of(data: bytes) -> str | None:
    return _declared_encoding(data) or _likeliest_encoding(data)


def _declared_encoding(data: bytes) -> str | None:
    """An XML file's encoding, unless the declaration itself cannot be in it."""
    if declaration := _XML_DECLARATION.match(data):
        encoding = (declaration[1] or b"utf-8").decode()
        with suppress(LookupError, ValueError):
            if "<?xml" in declaration[0].decode(encoding):
                return encoding
    return None


def _likeliest_encoding(data: bytes) -> str | None:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    guesses = chardet.detect_all(data, encoding_era=era, max_bytes=len(data) + 1)
    best = max(guesses, key=lambda one: one["confidence"] * _PRIORS.get(one["encoding"], 1))
    return best["encoding"]


def path_of_uri(uri: str) -> str:
    """The path in a file: address, whose bytes need not be text."""
    path = unquote(uri[len("file:") :], errors="surrogateescape")
    return re.sub(r"^//(localhost)?(?=/)(/(?=[A-Za-z]:))?", "", path)


@contextmanager
def atomic_write(target: Path) -> Iterator[Path]:
    """Yield a hidden draft beside `target`, which takes its place if the block succeeds."""
    if not target.parent.is_dir():
        raise UserError(f"There is no folder {shown_path(target.parent)}")
    name = f"{DRAFT_PREFIX}{os.getpid()}-{uuid.uuid4().hex[:12]}"
    draft, marker = target.with_name(name + target.suffix), _marker_folder() / name
    with suppress(OSError):  # the write matters more than cleaning up after a kill
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.write_bytes(bytes(target.parent.absolute()))
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename and os.fsdecode(error.filename) == str(draft):
            error.filename = target  # the user has never heard of the draft
        raise
    finally:
        for leftover in (draft, marker):
            with suppress(OSError):
                leftover.unlink()


def remove_abandoned_drafts() -> None:
    """Remove what killed writes left, in any folder. Each draft has a marker that says where."""
    for marker in _marker_folder().glob(f"{DRAFT_PREFIX}*"):
        with suppress(OSError):  # the folder may be on a drive that is away
            if _is_abandoned(marker):
                folder = Path(os.fsdecode(marker.read_bytes()))
                for draft in folder.iterdir():
                    if draft.name.startswith(marker.name):
                        draft.unlink()
                marker.unlink()


def remove_if_abandoned(path: Path) -> None:
    """For a draft that is found by chance: a power cut can lose its marker."""
    with suppress(OSError):
        if _is_abandoned(path):
            path.unlink()


def _is_abandoned(path: Path) -> bool:
    if not (name := _DRAFT_NAME.fullmatch(path.name)):
        return False
    is_old = abs(time.time() - path.stat().st_mtime) > _DRAFT_SECONDS
    return is_old or (name["pid"] is not None and _has_ended(int(name["pid"])))


def _has_ended(pid: int) -> bool:
    if os.name == "posix":  # on Windows, signal 0 would interrupt the process
        try:
            os.kill(pid, 0)
        except OSError as error:
            return isinstance(error, ProcessLookupError)
    return False


def _marker_folder() -> Path:
    return platformdirs.user_state_path("musrec") / "drafts"
