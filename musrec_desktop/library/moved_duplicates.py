"""Keeping duplicates hidden when their music folder moves, which gives their files new tracks."""

import json
import os
from collections import defaultdict
from collections.abc import Container, Iterable
from typing import NamedTuple

from musrec_desktop.library.database import IN_IDS, Library
from musrec_desktop.library.hidden_duplicates import kept_copies
from musrec_desktop.library.missing import FROM_TRACKS, IS_MISSING
from musrec_desktop.library.scan.matching import shared_ending
from musrec_desktop.library.scan.walk import Root
from musrec_desktop.library.stand_ins import IS_HIDDEN

_SEPARATOR = os.fsencode(os.sep)
_PLACES = f"SELECT tracks.id, roots.path, files.path, size, start {FROM_TRACKS}"


class _Place(NamedTuple):
    track_id: int
    root: bytes
    relative: bytes
    size: int
    start: float

    @property
    def path(self) -> bytes:
        return self.root + self.relative

    def may_have_moved_to(self, new: "_Place") -> bool:
        """Whether `new` is in another music folder, and one's path ends in all of the other's."""
        pairs = ((self, new), (new, self))
        ends_alike = any(one.path.endswith(_SEPARATOR + other.relative) for one, other in pairs)
        return ends_alike and self.root != new.root


def hide_moved_copies(library: Library, leaving: Root | None = None) -> dict[int, int]:
    """Hide the new tracks of hidden ones that are offline, or in a folder that is `leaving`.

    Returns the id of each missing kept copy's new track. The caller must then update the links.
    """
    with library.writing() as db:
        if not (kept_ids := kept_copies(library)):
            return {}
        kept = set(kept_ids.values())
        rows = library.rows(
            f"{_PLACES} WHERE tracks.id {IN_IDS} AND ({IS_MISSING} OR root_id = ?) "
            # The owner may have trashed a hidden copy and left another on purpose.
            f"AND NOT (presence = 'deleted' AND {IS_HIDDEN})",
            [json.dumps([*kept, *kept_ids]), leaving and leaving.id],
        )
        away = sorted(map(_Place._make, rows), key=lambda place: place.track_id not in kept)
        moved = _new_tracks(library, away, taken=kept | kept_ids.keys())
        db.conn.executemany(
            "INSERT INTO hidden_duplicates VALUES (?, ?)",
            [(new, kept_ids[old]) for old, new in moved.items() if old in kept_ids],
        )
    return {old: new for old, new in moved.items() if old in kept}


def _new_tracks(library: Library, away: list[_Place], taken: Container[int]) -> dict[int, int]:
    """By id, the track of each file's copy. Of rivals, the one whose path ends most alike wins."""
    present = defaultdict(list)
    for new in _present(library, {old.size for old in away}):
        if new.track_id not in taken:
            present[new.size, new.start].append(new)
    pairs = [
        (old, new)
        for old in away
        for new in present[old.size, old.start]
        if old.may_have_moved_to(new)
    ]
    pairs.sort(key=lambda pair: -shared_ending(pair[0].path, pair[1].path))
    found, claimed = {}, set()
    for old, new in pairs:
        if old.track_id not in found and new.track_id not in claimed:
            found[old.track_id] = new.track_id
            claimed.add(new.track_id)
    return found


def _present(library: Library, sizes: set[int]) -> Iterable[_Place]:
    query = f"{_PLACES} WHERE presence = 'present' AND size {IN_IDS}"
    return map(_Place._make, library.rows(query, [json.dumps(list(sizes))])) if sizes else ()
