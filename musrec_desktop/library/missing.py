"""Tracks whose files are offline or deleted: counting them, and storing their links."""

from collections.abc import Collection
from typing import NamedTuple

from musrec_desktop.library.corrections import show_corrections
from musrec_desktop.library.database import Library
from musrec_desktop.library.stand_ins import IS_HIDDEN, Link

IS_MISSING = "presence IN ('offline', 'deleted')"
FROM_TRACKS = "FROM tracks JOIN files ON files.id = file_id JOIN roots ON roots.id = root_id"
# Missing tracks to report: not those with a stand-in, nor those that a CUE sheet dropped.
IS_LOST = f"""{IS_MISSING} AND retired_from IS NULL
    AND NOT EXISTS (SELECT 1 FROM stand_ins WHERE track_id = tracks.id)"""


class MissingTracks(NamedTuple):
    folder: bytes
    offline: int
    deleted: int


def missing_by_root(library: Library) -> list[MissingTracks]:
    """The number of missing tracks that nothing stands in for, in each root that has any."""
    rows = library.rows(
        "SELECT roots.path, sum(presence = 'offline'), sum(presence = 'deleted') "
        f"{FROM_TRACKS} WHERE {IS_LOST} GROUP BY roots.path"
    )
    return list(map(MissingTracks._make, rows))


def needs_stand_ins(library: Library) -> bool:
    """Whether any track is missing or hidden."""
    query = f"SELECT 1 FROM hidden_duplicates UNION ALL SELECT 1 FROM files WHERE {IS_MISSING}"
    return bool(library.value(query))


def set_links(library: Library, links: Collection[Link]) -> set[Link]:
    """Make these the links of the missing and hidden tracks, and return those that are new."""
    with library.writing():
        # Another scan may have found a file, or forgotten it, since the links were chosen.
        is_away = dict(library.rows(f"SELECT tracks.id, {IS_MISSING} OR {IS_HIDDEN} {FROM_TRACKS}"))
        wanted = {
            link for link in links if is_away.get(link.track_id) and link.stand_in_id in is_away
        }
        query = "SELECT stand_ins.* FROM stand_ins JOIN tracks ON id = track_id"
        stored = set(map(Link._make, library.rows(query)))
        replace_links(library, stored, wanted)
    return wanted - stored


def unlink_returned(library: Library) -> None:
    """Remove the links of tracks that are no longer missing, unless they are hidden."""
    with library.writing():
        rows = library.rows(
            "SELECT stand_ins.* FROM stand_ins CROSS JOIN tracks ON tracks.id = track_id "
            f"JOIN files ON files.id = file_id WHERE NOT {IS_MISSING} AND NOT {IS_HIDDEN}"
        )
        replace_links(library, set(map(Link._make, rows)), set())


def replace_links(library: Library, old: set[Link], new: set[Link]) -> None:
    library.db.conn.executemany(
        "DELETE FROM stand_ins WHERE track_id = ? AND position = ?",
        [(link.track_id, link.position) for link in old - new],
    )
    library.db.conn.executemany("INSERT INTO stand_ins VALUES (?, ?, ?, ?, ?)", new - old)
    _show_linked_corrections(library, old ^ new)


def _show_linked_corrections(library: Library, changed: Collection[Link]) -> None:
    if changed:
        corrected = {one for (one,) in library.rows("SELECT track_id FROM corrections")}
        heirs = {link.stand_in_id for link in changed if link.track_id in corrected}
        show_corrections(library, heirs)
