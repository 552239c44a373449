"""What a worker does for a scan. It starts quickly, without numpy or the database."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.library.metadata import Metadata, metadata_from_names
from musrec_desktop.library.walk import FoundFile


class Request(NamedTuple):
    file: FoundFile
    with_digest: bool = False
    encoding: str = ""


class Described(NamedTuple):
    file: FoundFile
    metadata: Metadata
    digest: bytes | None = None
    problem: str = ""  # why it could not be read; the metadata is then only a guess

    @classmethod
    def failed(cls, file: FoundFile, problem: str) -> "Described":
        return cls(
            file, metadata_from_names(file.relative or os.path.basename(file.path)), problem=problem
        )


def describe(requests: Sequence[Request]) -> list[Described]:
    return list(map(_describe, requests))


def _describe(request: Request) -> Described:
    from musrec_desktop.library.file_tags import read_metadata

    file = request.file
    try:
        metadata = read_metadata(file.root.path, file.relative, request.encoding)
        return Described(file, metadata, _digest(file) if request.with_digest else None)
    except OSError as error:
        return Described.failed(file, str(error.strerror))


def _digest(file: FoundFile) -> bytes | None:
    from musrec_desktop.sound.identity import identify

    try:
        return identify(file.path).digest
    except UserError:
        return None
