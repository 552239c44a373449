"""Following a drive that returns under another letter, by its serial number."""

import os
from collections.abc import Mapping

from musrec_desktop import mounts
from musrec_desktop.library.database import Library

_DRIVES = "drives"  # a setting: by root id, the top folder and serial of the drive that held it


def follow_drives(library: Library) -> None:
    """Move each root to where its drive is now, and note the drive of each root that is there."""
    if not (serials := mounts.drive_serials()):
        return
    known = library.setting(_DRIVES, {})
    if moves := _moves(_root_paths(library), known, serials):
        _move_roots(library, moves)
    paths = _root_paths(library)
    seen = {root_id: known[root_id] for root_id in known if root_id in paths} | {
        root_id: [top, serial]
        for root_id, path in paths.items()
        for top, serial in serials.items()
        if path.startswith(top) and os.path.exists(path)
    }
    if seen != known:
        library.set_setting(_DRIVES, seen)


def _root_paths(library: Library) -> dict[str, str]:
    """By id, as text, which is how JSON keeps a key."""
    return {str(id_): os.fsdecode(path) for id_, path in library.rows("SELECT id, path FROM roots")}


def _moves(
    paths: Mapping[str, str], known: Mapping[str, tuple[str, int]], serials: Mapping[str, int]
) -> dict[str, str]:
    """The new path of each root whose drive has moved, unless another root is in the way."""
    moves = {}
    for root_id, (old_top, serial) in known.items():
        if paths.get(root_id, "").startswith(old_top) and serials.get(old_top) != serial:
            inner = paths[root_id].removeprefix(old_top)
            places = (top + inner for top in serials if serials[top] == serial)
            if place := next(filter(os.path.exists, places), None):
                moves[root_id] = place
    while blocked := _overlapping(moves, paths):
        del moves[blocked]
    return moves


def _overlapping(moves: Mapping[str, str], paths: Mapping[str, str]) -> str | None:
    """The id of a root that would come to overlap another."""
    after = {**paths, **moves}
    for root_id, path in moves.items():
        others = (other for other_id, other in after.items() if other_id != root_id)
        if any(path.startswith(other) or other.startswith(path) for other in others):
            return root_id
    return None


def _move_roots(library: Library, moves: Mapping[str, str]) -> None:
    """Excluded folders go with their roots."""
    with library.writing() as db:
        paths = _root_paths(library)

        def moved(folder: str) -> str:
            for root_id, path in moves.items():
                if folder.startswith(paths[root_id]):
                    return path + folder.removeprefix(paths[root_id])
            return folder

        if excluded := library.setting("excluded"):
            library.set_setting("excluded", sorted(map(moved, excluded)))
        # Paths must be unique at every step, and two drives may have swapped their letters.
        db.conn.executemany("UPDATE roots SET path = id WHERE id = ?", zip(moves))
        for root_id, path in moves.items():
            db.execute("UPDATE roots SET path = ? WHERE id = ?", [os.fsencode(path), root_id])
            db.execute(  # so that the tracks count as changed
                "UPDATE tracks SET file_id = file_id "
                "WHERE file_id IN (SELECT id FROM files WHERE root_id = ?)",
                [root_id],
            )
