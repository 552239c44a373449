"""Duplicates that the owner has hidden. The copy that is kept stands in for each of them."""

import json
from collections.abc import Collection, Mapping
from typing import NamedTuple

from musrec_desktop.library.database import IN_IDS, Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.missing import FROM_TRACKS, replace_links
from musrec_desktop.library.stand_ins import Link, links_from
from musrec_desktop.library.tracks import stored_tracks, tracks_by_id


class Hiding(NamedTuple):
    """Whether a track is hidden, and its links."""

    kept_id: int | None = None
    links: tuple[Link, ...] = ()


def kept_copies(library: Library) -> dict[int, int]:
    """The id of the copy that is kept, by the id of each hidden or trashed track."""
    return dict(library.rows("SELECT track_id, kept_id FROM hidden_duplicates"))


def hidden_tracks(library: Library) -> list[tuple[Track, int]]:
    """Each hidden track whose file is still there, with the id of the copy that is kept."""
    kept_ids = kept_copies(library)
    links = links_from(library, kept_ids)  # one has none while its kept copy is missing
    return [(one, kept_ids[one.id]) for one in stored_tracks(library, links) if one.available]


def stand_ins_by_hidden_path(library: Library) -> dict[bytes, list[int]]:
    """The tracks that play in place of each hidden file."""
    rows = library.rows(
        f"SELECT CAST(roots.path || files.path AS BLOB), stand_in_id {FROM_TRACKS} "
        "JOIN stand_ins ON track_id = tracks.id "
        "WHERE tracks.id IN (SELECT track_id FROM hidden_duplicates) ORDER BY start"
    )
    found: dict[bytes, list[int]] = {}
    for path, stand_in_id in rows:
        found.setdefault(path, []).append(stand_in_id)
    return found


def hidings_for(library: Library, kept_ids: Mapping[int, int]) -> dict[int, Hiding]:
    """The change that hides each of these tracks behind its kept copy, if both are listed.

    Tracks that a newly hidden one stood in for pass to its kept copy.
    """
    listed = {track.id for track in tracks_by_id(library, {*kept_ids, *kept_ids.values()})}
    wanted = {
        track_id: kept_id
        for track_id, kept_id in kept_ids.items()
        if {track_id, kept_id} <= listed and kept_id not in kept_ids
    }
    earlier = kept_copies(library)
    query = f"SELECT track_id FROM stand_ins WHERE stand_in_id {IN_IDS}"
    followers = {one for (one,) in library.rows(query, [json.dumps(list(wanted))])}
    followers.update(one for one, kept_id in earlier.items() if kept_id in wanted)
    links = links_from(library, followers)
    hidings = {
        one: Hiding(
            wanted.get(earlier.get(one, 0), earlier.get(one)),
            tuple(
                link._replace(stand_in_id=wanted.get(link.stand_in_id, link.stand_in_id))
                for link in links.get(one, ())
            ),
        )
        for one in followers
    }
    # A kept copy may itself have been hidden, behind one that is missing now.
    hidings |= {kept_id: Hiding() for kept_id in wanted.values() if kept_id in earlier}
    return hidings | {one: Hiding(kept, (Link(one, kept),)) for one, kept in wanted.items()}


def showings_for(library: Library, track_ids: Collection[int]) -> dict[int, Hiding]:
    """The change that shows these hidden tracks, and the offline ones that they moved from."""
    hidden = f"{FROM_TRACKS} JOIN hidden_duplicates ON track_id = tracks.id"
    rows = library.rows(
        f"SELECT track_id {hidden} WHERE presence = 'offline' "
        f"AND (kept_id, size) IN (SELECT kept_id, size {hidden} WHERE track_id {IN_IDS})",
        [json.dumps(list(track_ids))],
    )
    return dict.fromkeys([*track_ids, *(one for (one,) in rows)], Hiding())


def set_hidings(library: Library, hidings: Mapping[int, Hiding]) -> Mapping[int, Hiding]:
    """Hide or show tracks. Returns the change that undoes this."""
    with library.writing() as db:
        kept_ids, links = kept_copies(library), links_from(library, hidings)
        before = {one: Hiding(kept_ids.get(one), tuple(links.get(one, ()))) for one in hidings}
        db.conn.executemany("DELETE FROM hidden_duplicates WHERE track_id = ?", zip(hidings))
        db.conn.executemany(
            "INSERT INTO hidden_duplicates SELECT hidden.id, kept.id "
            "FROM tracks AS hidden, tracks AS kept WHERE hidden.id = ? AND kept.id = ?",
            [(one, hiding.kept_id) for one, hiding in hidings.items()],
        )
        replace_links(
            library,
            {link for own in links.values() for link in own},
            {link for hiding in hidings.values() for link in hiding.links},
        )
    return before
