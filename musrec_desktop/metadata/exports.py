"""Writing an export, which may replace only an earlier file of its own kind."""

import os
import re
import shutil
import stat
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TextIO

from musrec_desktop.errors import UserError
from musrec_desktop.files import atomic_write, start_of_text
from musrec_desktop.metadata.formats import AUDIO_SUFFIXES
from musrec_desktop.text import shown_path

# SQLite's side files can be empty or absent, so only their names give them away.
_LIBRARY_NAME = re.compile(r".*(\.db|\.backups|-wal|-shm|-journal)", re.IGNORECASE | re.DOTALL)
_FORBIDDEN = re.compile(r'[<>:"/\\|?*]|^#')  # "#" would start a comment in a playlist
_RESERVED = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(?=\.|$)", re.IGNORECASE)
_MAX_NAME_CHARACTERS = 70  # three names must fit in a path of 255 characters
_MAX_NAME_BYTES = 200  # with a number and an extension, a name must fit in 255


class ExportKind(NamedTuple):
    noun: str
    encoding: str
    recognises: Callable[[Path, str], bool]  # by a file's path and the start of its text

    def check(self, path: Path, *, making_folder: bool = False) -> None:
        """Raise UserError if writing here would destroy something, or could not succeed."""
        target = Path(os.path.realpath(path))
        if not making_folder and not target.parent.is_dir():
            raise UserError(f"There is no folder {shown_path(target.parent)}")
        if objection := self._objection(path, target):
            raise UserError(f"{shown_path(path)} {objection}; nothing was written")

    @contextmanager
    def writing(self, path: Path) -> Iterator[TextIO]:
        """Yield a file that replaces `path` atomically, keeping a link and the permissions."""
        self.check(path)
        target = Path(os.path.realpath(path))
        with (
            atomic_write(target) as draft,
            draft.open("w", encoding=self.encoding, newline="") as file,
        ):
            with suppress(OSError):
                shutil.copymode(target, draft)
            yield file

    def _objection(self, path: Path, target: Path) -> str:
        if {path.suffix.lower(), target.suffix.lower()} & AUDIO_SUFFIXES:
            return f"is the name of a music file, not of a {self.noun}"
        if _LIBRARY_NAME.fullmatch(target.name):
            return f"is the name of a library or a part of one, not of a {self.noun}"
        if not os.path.lexists(target):
            return ""
        status = target.stat()
        if not stat.S_ISREG(status.st_mode):
            return "is not a regular file"
        text = start_of_text(target)
        if status.st_size and not (text and self.recognises(target, text)):
            return f"exists and is not a {self.noun}"
        if not status.st_mode & stat.S_IWUSR or not os.access(target, os.W_OK):
            return "is read-only"
        return ""


def portable_name(text: str, otherwise: str) -> str:
    """The text as a file name that FAT, Windows and M3U all accept; `otherwise` if it is empty."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    text = "".join(filter(str.isprintable, text))[:_MAX_NAME_CHARACTERS]
    text = text.encode()[:_MAX_NAME_BYTES].decode(errors="ignore").strip(". ")
    text = _FORBIDDEN.sub("_", text)
    return f"_{text}" if _RESERVED.match(text) else text or otherwise
