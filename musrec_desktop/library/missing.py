"""Tracks whose files are offline or deleted, and forgetting them on request."""

from typing import NamedTuple

from musrec_desktop.library.database import Library

_MISSING = "FROM files JOIN roots ON roots.id = root_id WHERE presence IN ('offline', 'deleted')"


class MissingTracks(NamedTuple):
    folder: bytes
    offline: int
    deleted: int


def missing_by_root(library: Library) -> list[MissingTracks]:
    rows = library.rows(
        "SELECT roots.path, sum(presence = 'offline'), sum(presence = 'deleted') "
        "FROM files JOIN roots ON roots.id = root_id JOIN tracks ON file_id = files.id "
        "WHERE presence IN ('offline', 'deleted') AND successor_id IS NULL GROUP BY roots.path"
    )
    return list(map(MissingTracks._make, rows))


def forget_missing(library: Library, folder: bytes = b"") -> int:
    """Those whose paths start with `folder`, and their history. Returns how many tracks went."""
    chosen = (
        f"SELECT files.id {_MISSING} AND substr(CAST(roots.path || files.path AS BLOB), 1, ?) = ?"
    )
    with library.writing() as db:
        place = [len(folder), folder]
        count = library.value(
            f"SELECT count(*) FROM tracks WHERE successor_id IS NULL AND file_id IN ({chosen})",
            place,
        )
        db.execute(f"DELETE FROM files WHERE id IN ({chosen})", place)
    return int(count)
