"""What a worker does for a scan. It starts quickly, without numpy or the database."""

from collections.abc import Sequence
from typing import NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.library.metadata import Metadata
from musrec_desktop.library.walk import FoundFile


class Described(NamedTuple):
    file: FoundFile
    metadata: Metadata
    digest: bytes | None


def describe(files: Sequence[FoundFile], *, digests: bool) -> list[Described]:
    from musrec_desktop.library.file_tags import read_metadata

    return [
        Described(
            file, read_metadata(file.root.path, file.relative), _digest(file) if digests else None
        )
        for file in files
    ]


def reread(file: FoundFile, encoding: str) -> Metadata:
    from musrec_desktop.library.file_tags import read_metadata

    return read_metadata(file.root.path, file.relative, encoding)


def _digest(file: FoundFile) -> bytes | None:
    from musrec_desktop.sound.identity import identify

    try:
        return identify(file.root.path + file.relative).digest
    except (UserError, OSError):
        return None
