"""What a worker does for a scan. It starts quickly, without numpy or the database."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.library.scan.walk import FoundFile
from musrec_desktop.metadata.record import Contents, metadata_from_names


class Request(NamedTuple):
    file: FoundFile
    with_digest: bool = False
    encoding: str = ""


class ReadResult(NamedTuple):
    file: FoundFile
    contents: Contents
    digest: bytes | None = None
    problem: str = ""  # why it could not be read; the metadata is then only a guess

    @classmethod
    def failed(cls, file: FoundFile, problem: str) -> "ReadResult":
        guess = metadata_from_names(file.relative or os.path.basename(file.path))
        return cls(file, Contents(guess), problem=problem)


def read_metadata_of(requests: Sequence[Request]) -> list[ReadResult]:
    return list(map(_read, requests))


def _read(request: Request) -> ReadResult:
    from musrec_desktop.metadata.contents import read_contents

    file = request.file
    try:
        contents, all_read = read_contents(
            file.root.path, file.relative, file.sheets, request.encoding
        )
        if not all_read:  # no folder has this stamp, so the next scan tries the sheets again
            file = file._replace(sheets=file.sheets._replace(stamp=-1))
        return ReadResult(file, contents, _digest(file) if request.with_digest else None)
    except OSError as error:
        return ReadResult.failed(file, str(error.strerror))


def _digest(file: FoundFile) -> bytes | None:
    from musrec_desktop.audio.digest import identify

    try:
        return identify(file.path).digest
    except UserError:
        return None
