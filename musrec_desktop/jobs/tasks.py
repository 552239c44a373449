"""What workers run. Heavy libraries are imported inside, so that only workers load them."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from musrec_desktop.arrays import Floats
from musrec_desktop.errors import UserError
from musrec_desktop.library.metadata import Metadata
from musrec_desktop.library.tracks import Track
from musrec_desktop.library.walk import FoundFile

SECONDS_PER_CALL = 60


class Heard(NamedTuple):
    vectors: dict[str, Floats]
    digest: bytes | None = None
    duration: float = 0.0
    complete: bool = False
    problem: str = ""
    passing: bool = False  # the problem lies outside the file, so the next scan tries again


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


def hear(track: Track) -> Heard:
    from musrec_desktop.sound.analysis import analyse
    from musrec_desktop.sound.identity import identify

    try:
        if not os.path.getsize(track.path):
            return Heard({}, problem="The file is empty")
        vectors, complete = analyse(track.path)
        return Heard(vectors, *identify(track.path), complete)
    except OSError as error:
        return Heard({}, problem=str(error.strerror), passing=True)
    except UserError as error:
        return Heard({}, problem=str(error))
    except Exception as error:  # one odd file must never stop a scan
        return Heard({}, problem=f"It could not be decoded ({error})", passing=True)
