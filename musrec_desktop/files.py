"""Reading the user's text files, and writing so that a crash leaves the old file whole."""

import errno
import os
import re
import shutil
import stat
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir
from typing import TextIO
from urllib.parse import unquote

import platformdirs

from musrec_desktop.errors import UserError
from musrec_desktop.text import shown_path

if sys.platform == "win32":
    from musrec_desktop import windows

SLOW_DISK_SECONDS = 0.002  # a seek takes longer on a spinning disk or over a network
DRAFT_PREFIX = ".musrec-"  # a draft is a temporary file that is renamed to its target when whole
UNSUPPORTED = (errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOSYS)  # as phones and shares answer
_DRAFT_NAME = re.compile(r"\.musrec-(?:(?P<pid>\d{1,9})-)?[0-9a-f]{12}(?:[.-].*)?")
_XML_DECLARATION = re.compile(rb"""\s*<\?xml\s(?:[^>]*?encoding\s*=\s*["']([\w.-]+))?""")
_ENCODING_PRIORS: dict[str | None, float] = {"Windows-1252": 1.25}  # breaks near ties
_WINDOWS_PLACEHOLDER = 0x441000  # the attributes OFFLINE, RECALL_ON_OPEN and RECALL_ON_DATA_ACCESS
_MACOS_PLACEHOLDER = 0x40000000  # the flag SF_DATALESS
_MAX_DRAFT_AGE_SECONDS = 3600  # no write leaves its draft untouched for this long


def check_size(path: Path, *, megabytes: int) -> None:
    if not stat.S_ISREG(path.stat().st_mode):
        raise UserError(f"{shown_path(path)} is not a regular file")
    if path.stat().st_size > megabytes * 1_000_000:
        raise UserError(f"{shown_path(path)} is over the limit of {megabytes} MB")


def real_path(path: bytes | str | Path) -> bytes:
    """The path with its links resolved, and in the letter case that the disk has."""
    resolved = os.fsencode(os.path.realpath(path))
    if sys.platform == "darwin":  # where `realpath` keeps the case that was typed
        import fcntl

        with suppress(OSError):
            descriptor = os.open(resolved, os.O_EVTONLY)  # which downloads no placeholder
            try:
                return fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).partition(b"\0")[0]
            finally:
                os.close(descriptor)
    return resolved


def is_online_only(status: os.stat_result) -> bool:
    """Whether the file is a cloud service's placeholder, which reading would download."""
    attributes, flags = getattr(status, "st_file_attributes", 0), getattr(status, "st_flags", 0)
    return bool(attributes & _WINDOWS_PLACEHOLDER or flags & _MACOS_PLACEHOLDER)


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
    """The encoding that an XML file declares, unless the declaration is not valid in it."""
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
    best = max(guesses, key=lambda g: g["confidence"] * _ENCODING_PRIORS.get(g["encoding"], 1))
    return best["encoding"]


def path_of_uri(uri: str) -> str:
    """The path in a file: address, whose bytes need not be text."""
    path = unquote(uri[len("file:") :], errors="surrogateescape")
    return re.sub(r"^//(localhost)?(?=/)(/(?=[A-Za-z]:))?", "", path)


@contextmanager
def atomic_write(target: Path) -> Iterator[Path]:
    """Yield a hidden draft, which takes the place of `target` if the block succeeds.

    Write the draft once from start to end, as gvfs cannot open a file to change it. Where files
    cannot be renamed, the draft is copied over the target.
    """
    if not target.parent.is_dir():
        raise UserError(f"There is no folder {shown_path(target.parent)}")
    if is_on_mtp(target):
        with _draft(Path(gettempdir()), target) as draft:
            yield draft
            _copy_over(draft, target)
            draft.unlink()
        return
    with _draft(target.parent, target) as draft:
        yield draft
        flush_to_disk(draft)
        if not _try_renaming(draft, target):
            _copy_over(draft, target)
            _remove_if_listed(draft)


def is_on_mtp(path: Path) -> bool:
    """Whether the path is on a phone or player that gvfs has mounted. Never rename a file there.

    Before gvfs 1.58, that deletes the target and may report success without renaming. Later, the
    old name still leads to the file.
    """
    return any(part.startswith("mtp:host=") for part in Path(os.path.realpath(path)).parts)


def _try_renaming(draft: Path, target: Path) -> bool:
    """Rename the draft. Returns False if the file system cannot, or lost the target in trying."""
    had_target = os.path.lexists(target)
    try:
        if sys.platform == "win32":
            windows.replace(draft, target)
        else:
            draft.replace(target)
    except OSError as error:
        if error.errno in UNSUPPORTED or (had_target and not os.path.lexists(target)):
            return False
        raise
    return os.path.lexists(target)


def flush_to_disk(path: Path) -> None:
    try:
        with path.open("r+b" if os.name == "nt" else "rb") as file:  # Windows needs write access
            os.fsync(file.fileno())
    except OSError as error:
        if error.errno not in UNSUPPORTED:
            raise


@contextmanager
def _draft(folder: Path, target: Path) -> Iterator[Path]:
    """Yield an unused hidden name. Its file is removed if the block fails or is killed."""
    name = f"{DRAFT_PREFIX}{os.getpid()}-{uuid.uuid4().hex[:12]}"
    draft, marker = folder / (name + target.suffix), _marker_folder() / name
    with suppress(OSError):  # the write matters more than cleaning up after a kill
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.write_bytes(bytes(folder.absolute()))
    try:
        yield draft
    except BaseException as error:
        if isinstance(error, OSError) and os.fsdecode(error.filename or "") == str(draft):
            error.filename = target  # the user has never heard of the draft
        with suppress(OSError):  # the marker stays if the drive has gone
            _remove_if_listed(draft)
            marker.unlink()
        raise
    with suppress(OSError):
        marker.unlink()


def _remove_if_listed(draft: Path) -> None:
    """Delete a draft unless it has been renamed.

    A device may let the old name lead to the renamed file until the folder is listed.
    """
    if draft.name in os.listdir(draft.parent):
        draft.unlink()


def _copy_over(draft: Path, target: Path) -> None:
    """Write the target in place, with a whole copy on the computer until that has worked."""
    rescue = platformdirs.user_state_path("musrec") / "rescued" / uuid.uuid4().hex[:8] / target.name
    rescue.parent.mkdir(parents=True)
    is_damaged = False
    try:
        shutil.copyfile(draft, rescue)
        flush_to_disk(rescue)
        with rescue.open("rb") as reader, target.open("wb") as writer:
            is_damaged = True
            shutil.copyfileobj(reader, writer)
        flush_to_disk(target)
        is_damaged = False
    except OSError as error:
        if not is_damaged:
            raise
        raise UserError(
            f"{shown_path(target)} was cut short ({error.strerror}); "
            f"a whole copy is at {shown_path(rescue)}"
        ) from error
    finally:
        if not is_damaged:
            shutil.rmtree(rescue.parent, ignore_errors=True)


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
    """Delete the file if it is a draft that a killed write left. A power cut loses markers."""
    with suppress(OSError):
        if _is_abandoned(path):
            path.unlink()


def _is_abandoned(path: Path) -> bool:
    if not (name := _DRAFT_NAME.fullmatch(path.name)):
        return False
    is_old = abs(time.time() - path.stat().st_mtime) > _MAX_DRAFT_AGE_SECONDS
    return is_old or (name["pid"] is not None and _has_ended(int(name["pid"])))


def _has_ended(pid: int) -> bool:
    import psutil  # late, since workers seldom need it

    return not psutil.pid_exists(pid)


def _marker_folder() -> Path:
    return platformdirs.user_state_path("musrec") / "drafts"
