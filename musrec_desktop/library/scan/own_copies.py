"""The copies that musrec made for a device inside a music folder, which scans leave out."""

import json
import os
from contextlib import suppress
from functools import lru_cache

RECORD_NAME = ".musrec.jsonl"  # lists the copies in its folder
MARKER_NAME = ".musrec.ignore"  # beside a record whose copies are left out
MARKER_TEXT = f"musrec does not list the copies that {RECORD_NAME} names, while this is here.\n"
MAX_RECORD_BYTES = 200_000_000


def copies_in(folder: bytes) -> frozenset[bytes]:
    """The paths of the copies that a folder's record names now, unfinished ones included."""
    with suppress(OSError):
        status = os.stat(folder + os.fsencode(RECORD_NAME))
        if 0 < status.st_size < MAX_RECORD_BYTES:
            return _recorded(folder, (status.st_size, status.st_mtime_ns))
    return frozenset()


@lru_cache(maxsize=4)
def _recorded(folder: bytes, _version: tuple[int, int]) -> frozenset[bytes]:
    paths = set()
    with open(folder + os.fsencode(RECORD_NAME), "rb") as record:
        for line in record:
            with suppress(ValueError, LookupError, TypeError):  # the header, or a line cut short
                fields = json.loads(line)
                name = fields["started" if "started" in fields else "name"]
                paths.add(folder + os.path.normpath(os.fsencode(name)))
    return frozenset(paths)
