"""Corrections of many tracks at once, as edits that can be undone."""

from collections.abc import Callable
from functools import cache
from typing import Any

from musrec_desktop.library.corrections import Corrections, correct
from musrec_desktop.library.database import Library
from musrec_desktop.library.undo import Edit, reversible
from musrec_desktop.tags.sources import keeping_imported_tags

_NAMES = {"title", "artist_lines", "album", "album_artist"}  # under which tags are filed


def setting(corrections: Corrections) -> Edit[None]:
    return reversible(set_values, corrections)


def set_values(library: Library, corrections: Corrections) -> Corrections:
    """Correct tracks, which keep their imported tags. Returns the corrections that undo it."""
    renamed = [one for one, values in corrections.items() if not _NAMES.isdisjoint(values)]
    with library.writing(), keeping_imported_tags(library, *renamed):
        return correct(library, corrections)


def genre_renaming(
    library: Library, new_name: Callable[[str], str | None]
) -> dict[int, dict[str, Any]]:
    """The corrections that replace each genre for which `new_name` gives another."""

    @cache
    def renamed(lines: str) -> str:
        return "\n".join(dict.fromkeys(new_name(genre) or genre for genre in lines.splitlines()))

    rows = library.rows("SELECT id, genre_lines FROM tracks")
    return {one: {"genre_lines": renamed(lines)} for one, lines in rows if renamed(lines) != lines}
