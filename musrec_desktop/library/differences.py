"""How the files on disk differ from what the library last saw."""

from collections.abc import Iterable
from typing import NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.library.inventory import StoredFile, stored_files
from musrec_desktop.library.roots import all_roots, excluded_folders
from musrec_desktop.library.walk import FoundFile, Walk


class Differences(NamedTuple):
    files: Iterable[FoundFile]  # new or changed
    unmatched: dict[tuple[int, bytes], StoredFile]  # gone or changed, by root id and path
    returned: list[int]  # tracks that were away, and are back as they were
    unreadable: dict[bytes, str]


def start_walk(library: Library) -> Walk:
    return Walk(all_roots(library), excluded_folders(library))


def find_differences(library: Library) -> Differences:
    walk, unmatched = start_walk(library), stored_files(library)
    files, returned = [], []
    for file in walk:
        place = (file.root.id, file.relative)
        stored = unmatched.get(place)
        if stored and (stored.size, stored.modified_ns) == (file.size, file.modified_ns):
            del unmatched[place]
            if stored.presence != "present":
                returned.append(stored.id)
        else:
            files.append(file)
    return Differences(files, unmatched, returned, walk.unreadable)
