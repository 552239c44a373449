"""The folders, and single files, that the library is drawn from."""

import os
from collections.abc import Iterable
from pathlib import Path

from musrec_desktop.errors import UserError
from musrec_desktop.files import real_path
from musrec_desktop.library.database import Library
from musrec_desktop.library.drives import follow_drives
from musrec_desktop.library.scan.walk import Root
from musrec_desktop.metadata.cue_folders import files_of_sheet
from musrec_desktop.metadata.cue_sheets import CUE_SUFFIX
from musrec_desktop.metadata.formats import AUDIO_SUFFIXES
from musrec_desktop.text import shown_path


def all_roots(library: Library) -> list[Root]:
    return [Root(*row) for row in library.rows("SELECT id, path FROM roots ORDER BY path")]


def add_roots(library: Library, paths: Iterable[Path]) -> None:
    """Add all these roots, or none if one is wrong. A CUE sheet adds the files it describes."""
    with library.writing():
        for path in paths:
            is_sheet = path.suffix.lower() == CUE_SUFFIX and path.is_file()
            for music in files_of_sheet(path) if is_sheet else [path]:
                add_root(library, music)


def add_root(library: Library, path: Path) -> None:
    """Add a root, unless it is inside another. It absorbs any roots inside it."""
    with library.writing():
        follow_moved_roots(library)
        resolved = stored_form(path)
        if not any(root.holds(resolved) for root in all_roots(library)):
            _check_is_music(path)
            _insert_root(library, resolved)


def stored_form(path: Path) -> bytes:
    """A root's path as stored: links resolved, and a final separator unless it is a file."""
    resolved = real_path(path)
    is_file = not path.is_dir() and path.suffix.lower() in AUDIO_SUFFIXES
    return resolved if is_file else os.path.join(resolved, b"")


def follow_moved_roots(library: Library) -> None:
    """Update each root whose drive has a new letter, or that has been replaced by a link."""
    follow_drives(library)
    for old in all_roots(library):
        path = Path(os.fsdecode(old.path))
        if os.path.exists(path) and (resolved := stored_form(path)) != old.path:
            with library.writing():
                if old in (roots := all_roots(library)):
                    holders = (root for root in roots if root != old and root.holds(resolved))
                    new = next(holders, None) or _insert_root(library, resolved, but=old)
                    _absorb(library, old, new, resolved.removeprefix(new.path))


def mark_root_deleted(library: Library, root: Root) -> None:
    with library.writing() as db:
        db.execute("UPDATE files SET presence = 'deleted' WHERE root_id = ?", [root.id])


def remove_root(library: Library, root: Root) -> None:
    """Forget the root and all that is known of its tracks."""
    with library.writing() as db:
        db.execute("DELETE FROM roots WHERE id = ?", [root.id])


def excluded_folders(library: Library) -> tuple[bytes, ...]:
    """The folders that scans skip, both as they were named and with links resolved."""
    named = library.setting("excluded", [])
    paths = dict.fromkeys([*named, *map(os.path.realpath, named)])
    return tuple(os.path.join(os.fsencode(path), b"") for path in paths)


def _insert_root(library: Library, path: bytes, *, but: Root | None = None) -> Root:
    """Store a new root, and move into it the files of the roots inside it, except `but`."""
    known = all_roots(library)
    added = Root(library.rows("INSERT INTO roots (path) VALUES (?)", [path]).lastrowid or 0, path)
    for inner in known:
        if added.holds(inner.path) and inner != but:
            _absorb(library, inner, added, inner.path.removeprefix(path))
    return added


def _absorb(library: Library, old: Root, new: Root, prefix: bytes) -> None:
    """Move a root's files to another. One whose path is taken there counts as deleted."""
    move = "files SET root_id = ?, path = CAST(? || path AS BLOB)"
    for statement in (f"UPDATE OR IGNORE {move}", f"UPDATE {move}, presence = 'deleted'"):
        library.rows(f"{statement} WHERE root_id = ?", [new.id, prefix, old.id])
    remove_root(library, old)


def _check_is_music(path: Path) -> None:
    if not path.exists():
        raise UserError(f"There is no folder {shown_path(path)}")
    if not path.is_dir() and path.suffix.lower() not in AUDIO_SUFFIXES:
        raise UserError(f"{shown_path(path)} is neither a folder nor a music file")
