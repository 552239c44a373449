"""The folders, and single files, that the library is drawn from."""

import os
from collections.abc import Iterable
from pathlib import Path

from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.library.formats import AUDIO_SUFFIXES
from musrec_desktop.library.walk import Root
from musrec_desktop.text import shown_path


def all_roots(library: Library) -> list[Root]:
    return [Root(*row) for row in library.rows("SELECT id, path FROM roots ORDER BY path")]


def add_roots(library: Library, paths: Iterable[Path]) -> None:
    """All of them or, if one is wrong, none."""
    with library.writing():
        for path in paths:
            add_root(library, path)


def add_root(library: Library, path: Path) -> None:
    """Roots never overlap: a new one inside another adds nothing, and one around it absorbs it."""
    resolved = os.fsencode(os.path.realpath(path))
    if path.is_dir():
        resolved = os.path.join(resolved, b"")
    with library.writing() as db:
        known = all_roots(library)
        if any(root.holds(resolved) for root in known):
            return
        _check_is_music(path)
        root_id = db.execute("INSERT INTO roots (path) VALUES (?)", [resolved]).lastrowid or 0
        added = Root(root_id, resolved)
        for inner in known:
            if added.holds(inner.path):
                db.execute(
                    "UPDATE tracks SET root_id = ?, path = CAST(? || path AS BLOB) "
                    "WHERE root_id = ?",
                    [added.id, inner.path.removeprefix(resolved), inner.id],
                )
                remove_root(library, inner)


def remove_root(library: Library, root: Root) -> None:
    """Forget the root and all that is known of its tracks."""
    with library.writing() as db:
        db.execute("DELETE FROM roots WHERE id = ?", [root.id])


def excluded_folders(library: Library) -> tuple[bytes, ...]:
    return tuple(os.path.join(os.fsencode(path), b"") for path in library.setting("excluded", []))


def _check_is_music(path: Path) -> None:
    if not path.exists():
        raise UserError(f"There is no folder {shown_path(path)}")
    if not path.is_dir() and path.suffix.lower() not in AUDIO_SUFFIXES:
        raise UserError(f"{shown_path(path)} is neither a folder nor a music file")
