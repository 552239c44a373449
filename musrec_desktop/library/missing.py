"""Tracks whose files are offline or deleted: counting them, and storing their links."""

from collections.abc import Collection
from typing import NamedTuple

from musrec_desktop.library.corrections import show_corrections
from musrec_desktop.library.database import Library
from musrec_desktop.library.stand_ins import Link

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


def has_missing_tracks(library: Library) -> bool:
    return bool(library.value(f"SELECT 1 FROM files WHERE {IS_MISSING}"))


def set_links(library: Library, links: Collection[Link]) -> set[Link]:
    """Make these the links of the missing tracks, and return those that are new."""
    with library.writing() as db:
        # Another scan may have found a file, or forgotten it, since the links were chosen.
        presence = dict(library.rows(f"SELECT tracks.id, presence {FROM_TRACKS}"))
        wanted = {
            link
            for link in links
            if presence.get(link.track_id) in ("offline", "deleted")
            and link.stand_in_id in presence
        }
        query = "SELECT stand_ins.* FROM stand_ins JOIN tracks ON id = track_id"
        stored = set(map(Link._make, library.rows(query)))
        _unlink(library, stored - wanted)
        db.conn.executemany("INSERT INTO stand_ins VALUES (?, ?, ?, ?, ?)", wanted - stored)
        _show_linked_corrections(library, wanted - stored)
    return wanted - stored


def unlink_returned(library: Library) -> None:
    """Remove the links of tracks that are no longer missing."""
    with library.writing():
        rows = library.rows(
            "SELECT stand_ins.* FROM stand_ins CROSS JOIN tracks ON tracks.id = track_id "
            f"JOIN files ON files.id = file_id WHERE NOT {IS_MISSING}"
        )
        _unlink(library, list(map(Link._make, rows)))


def _unlink(library: Library, links: Collection[Link]) -> None:
    library.db.conn.executemany(
        "DELETE FROM stand_ins WHERE track_id = ? AND position = ?",
        [(link.track_id, link.position) for link in links],
    )
    _show_linked_corrections(library, links)


def _show_linked_corrections(library: Library, changed: Collection[Link]) -> None:
    if changed:
        corrected = {one for (one,) in library.rows("SELECT track_id FROM corrections")}
        for stand_in_id in {link.stand_in_id for link in changed if link.track_id in corrected}:
            show_corrections(library, stand_in_id)
