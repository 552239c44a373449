"""What a worker does for a scan. It starts quickly, without numpy or the database."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter, thread_time
from typing import NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.files import SLOW_DISK_SECONDS
from musrec_desktop.library.scan.walk import FoundFile
from musrec_desktop.metadata.record import Contents, metadata_from_names

_SLOW_READS_BEFORE_THREADS = 2  # in a row, since a busy processor can hold up one read too
_THREADS = 16


class ReadRequest(NamedTuple):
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


def read_metadata_of(requests: Sequence[ReadRequest]) -> list[ReadResult]:
    """Read the files in turn, or on many threads once the disk proves slow."""
    results, waiting, slow_in_a_row = [], iter(requests), 0
    for request in waiting:
        idle = perf_counter() - thread_time()
        results.append(_read(request))
        is_slow = perf_counter() - thread_time() - idle > SLOW_DISK_SECONDS
        if (slow_in_a_row := is_slow * (slow_in_a_row + 1)) == _SLOW_READS_BEFORE_THREADS:
            with ThreadPoolExecutor(_THREADS) as threads:
                results += threads.map(_read, waiting)
    return results


def _read(request: ReadRequest) -> ReadResult:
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
