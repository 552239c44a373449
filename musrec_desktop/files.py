"""Reading the user's text files, and writing so that a crash leaves the old file whole."""

import os
import re
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

from musrec_desktop.errors import UserError
from musrec_desktop.text import shown_path


def read_text(path: Path, *, megabytes: int) -> str:
    import chardet

    if not stat.S_ISREG(path.stat().st_mode):
        raise UserError(f"{shown_path(path)} is not a regular file")
    if path.stat().st_size > megabytes * 1_000_000:
        raise UserError(f"{shown_path(path)} is over the limit of {megabytes} MB")
    data = path.read_bytes()
    encoding = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) + 1
    )["encoding"]
    if encoding is None:
        raise UserError(f"{shown_path(path)} is not a text file")
    return data.decode(encoding, "replace")


def path_of_uri(uri: str) -> str:
    """The path in a file: address, whose bytes need not be text."""
    path = unquote(uri[len("file:") :], errors="surrogateescape")
    return re.sub(r"^//(localhost)?(?=/)(/(?=[A-Za-z]:))?", "", path)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a hidden path beside `target`, which takes its place if the block succeeds."""
    draft = target.with_name(f".musrec-{uuid.uuid4().hex[:12]}{target.suffix}")
    try:
        if not target.parent.is_dir():
            raise UserError(f"There is no folder {shown_path(target.parent)}")
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
