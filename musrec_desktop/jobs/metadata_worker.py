"""What a worker does for a scan. It starts quickly, without numpy or the database."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.library.scan.walk import FoundFile
from musrec_desktop.metadata.record import Metadata, metadata_from_names


class Request(NamedTuple):
    file: FoundFile
    with_digest: bool = False
    encoding: str = ""


class ReadResult(NamedTuple):
    file: FoundFile
    metadata: Metadata
    digest: bytes | None = None
    problem: str = ""  # why it could not be read; the metadata is then only a guess

    @classmethod
    def failed(cls, file: FoundFile, problem: str) -> "ReadResult":
        return cls(
            file, metadata_from_names(file.relative or os.path.basename(file.path)), problem=problem
        )


def read_metadata_of(requests: Sequence[Request]) -> list[ReadResult]:
    return list(map(_read, requests))


def _read(request: Request) -> ReadResult:
    from musrec_desktop.metadata.reading import read_metadata

    file = request.file
    try:
        metadata = read_metadata(file.root.path, file.relative, request.encoding)
        return ReadResult(file, metadata, _digest(file) if request.with_digest else None)
    except OSError as error:
        return ReadResult.failed(file, str(error.strerror))


def _digest(file: FoundFile) -> bytes | None:
    from musrec_desktop.audio.digest import identify

    try:
        return identify(file.path).digest
    except UserError:
        return None
