"""How the files on disk differ from what the library last saw."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.library.roots import all_roots, excluded_folders, stored_form
from musrec_desktop.library.scan.inventory import Presence, StoredFile, stored_files
from musrec_desktop.library.scan.walk import MAY_BE_VIDEO, FoundFile, Root, Walk

_MOUNTS_SETTING = "mounts"  # the folders in the library at which a drive has been seen
_LINKED_SETTING = "linked folders"  # the folders that links in the library lead to


class Differences(NamedTuple):
    files: Iterable[FoundFile]  # to be read
    unchanged: dict[tuple[int, bytes], StoredFile]  # those of them that are only read again
    unmatched: list[StoredFile]  # gone or changed
    returned: list[int]  # files that were away, and are back as they were
    walk: Walk


def start_walk(library: Library) -> Walk:
    return Walk(all_roots(library), excluded_folders(library))


def find_differences(library: Library) -> Differences:
    walk, stored = start_walk(library), stored_files(library)
    walk.known_audio = {
        (file.relative, file.modified_ns)
        for file in stored
        if file.relative.lower().endswith(MAY_BE_VIDEO)
    }
    # Of several files that have had one path, the last to be there is compared.
    stored.sort(key=lambda file: file.presence != "deleted")
    by_place = {file[:2]: file for file in stored}
    files, unchanged, returned, matched = [], {}, [], set()
    for file in walk:
        known = by_place.get(file.place)
        if known and (known.size, known.modified_ns) == (file.size, file.modified_ns):
            matched.add(known.id)
            if known.presence != "present":
                returned.append(known.id)
            if not known.needs_reading and known.sheets_stamp == file.sheets.stamp:
                continue
            unchanged[file.place] = known
        files.append(file)
    unmatched = [file for file in stored if file.id not in matched]
    return Differences(files, unchanged, unmatched, returned, walk)


def inner_drives(library: Library) -> tuple[bytes, ...]:
    """The folders below the roots, or linked from there, at which a drive may come or go."""
    folders = [*library.setting(_MOUNTS_SETTING, []), *library.setting(_LINKED_SETTING, [])]
    return tuple(map(os.fsencode, folders))


def is_scanned(library: Library, folder: Path) -> bool:
    """Whether the folder is in a root, or in a folder that a link there leads to."""
    linked = (Root(0, stored_form(Path(link))) for link in library.setting(_LINKED_SETTING, []))
    path = stored_form(folder)
    return any(root.holds(path) for root in (*all_roots(library), *linked))


def record_links(library: Library, walk: Walk) -> None:
    library.set_setting(_LINKED_SETTING, sorted(map(os.fsdecode, walk.linked)))


def absences(library: Library, walk: Walk, absent: Iterable[StoredFile]) -> dict[int, Presence]:
    """The new presence of each file that the walk did not find, by id, if it has changed."""
    roots = {root.id: root.path for root in walk.roots}
    known_mounts = set(map(os.fsencode, library.setting(_MOUNTS_SETTING, [])))
    if not walk.mounts <= known_mounts:
        library.set_setting(_MOUNTS_SETTING, sorted(map(os.fsdecode, known_mounts | walk.mounts)))
    away = (*walk.absent_roots, *walk.absent_links, *walk.unreadable, *(known_mounts - walk.mounts))
    found: dict[int, Presence] = {}
    for file in absent:
        if file.root_id in roots and file.presence != "deleted":
            path = roots[file.root_id] + file.relative
            presence: Presence = "offline" if path.startswith(away) else "deleted"
            presence = "excluded" if path.startswith(walk.excluded) else presence
            if presence != file.presence:
                found[file.id] = presence
    return found
