"""Importing another program's history: seeing what it would change, changing it, and undoing."""

from collections import Counter
from heapq import nsmallest
from pathlib import Path
from typing import NamedTuple

import platformdirs

from musrec_desktop.errors import UserError
from musrec_desktop.history.importing import imports
from musrec_desktop.history.importing.formats.entries import Song
from musrec_desktop.history.importing.imports import HistoryChange, last_import
from musrec_desktop.history.importing.plan import ImportPlan, plan_import
from musrec_desktop.history.importing.song_finder import Match, MatchedBy
from musrec_desktop.library.database import Library
from musrec_desktop.library.undo import Done, Edit
from musrec_desktop.text import counted, one_line, shown_path

_MOST_LISTED = 2000
_CHANGES = {
    "imported_plays": "play count",
    "imported_rating": "rating",
    "imported_love": "love",
    "added_at": "added date",
    "last_played": "last-played date",
    "imported_skips": "skip count",
}
_DOUBT = {None: 0, MatchedBy.NAMES: 1, MatchedBy.ENDING: 2, MatchedBy.PATH: 3}


class Preview(NamedTuple):
    change: HistoryChange
    matched: str  # sentences for the user
    changes: str
    rows: list[tuple[str, str, str]]  # a song, its file here and how it matched; doubtful first


def preview_import(library: Library, path: Path) -> Preview:
    """What importing a file would change. A large file takes seconds."""
    return preview_of(plan_import(library, path))


def preview_of(plan: ImportPlan) -> Preview:
    listed = nsmallest(_MOST_LISTED, plan.matches.items(), lambda one: _DOUBT[one[1] and one[1].by])
    rows = [_row(*one) for one in listed]
    if others := len(plan.matches) - len(rows):
        rows.append((f"… and {others:,} more", "", ""))
    return Preview(plan.change, _matched(plan), _changes(plan), rows)


def apply_import(change: HistoryChange) -> Edit[None]:
    def edit(library: Library) -> Done[None]:
        return Done(None, _undo(0 if change.is_empty else imports.record_import(library, change)))

    return edit


def undo_last_import(library: Library) -> Done[str]:
    """Undo the latest import, even after a restart. The result is its program's name."""
    with library.writing():
        if not (last := last_import(library)):
            raise UserError("There is no import of history to undo")
        import_id, program = last
        return Done(program, _undo(import_id)(library).undo)


def _undo(import_id: int) -> Edit[None]:
    return lambda library: Done(None, apply_import(imports.undo_import(library, import_id)))


def _row(song: Song, match: Match | None) -> tuple[str, str, str]:
    if not match:
        return one_line(str(song)), "", "not found"
    return one_line(str(song)), shown_path(Path(*Path(match.track.path).parts[-3:])), match.by.value


def _matched(plan: ImportPlan) -> str:
    ways = Counter(match.by for match in plan.matches.values() if match)
    by = ", ".join(f"{ways[way]:,} by {way}" for way in MatchedBy if ways[way])
    found = f"{ways.total():,} of {counted(len(plan.matches), 'track')}"
    return f"{plan.change.program}: found {found} in your library ({by})."


def _changes(plan: ImportPlan) -> str:
    change, parts = plan.change, []
    for field, noun in _CHANGES.items():
        if count := change.count_changed(field):
            parts.append(counted(count, noun))
    if change.playlists:
        parts.append(counted(len(change.playlists), "playlist"))
    if len(change.listens_added):
        parts.append(counted(len(change.listens_added), "scrobble"))
    text = f"New: {', '.join(parts)}." if parts else "Nothing in it is new."
    left_out = {
        "automatic playlist": plan.smart_playlists,
        "impossible value": plan.impossible_values,
    }
    if parts := [counted(count, noun) for noun, count in left_out.items() if count]:
        text += f" Left out: {', '.join(parts)}."
    return text


def installed_players() -> dict[str, Path]:
    """The libraries of other players that are in their usual places, by program."""
    data, music = platformdirs.user_data_path(), platformdirs.user_music_path()
    places = [
        ("Rhythmbox", data / "rhythmbox/rhythmdb.xml"),
        ("Strawberry", data / "strawberry/strawberry/strawberry.db"),
        ("Clementine", platformdirs.user_config_path() / "Clementine/clementine.db"),
        ("iTunes", music / "iTunes/iTunes Library.xml"),
        ("iTunes", music / "iTunes/iTunes Music Library.xml"),
        ("MusicBee", music / "MusicBee/iTunes Music Library.xml"),
    ]
    return {program: path for program, path in places if path.is_file()}
