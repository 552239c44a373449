"""Working out what another program's history would change, without changing anything."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.history.importing import imports
from musrec_desktop.history.importing.formats.entries import History, Song, Totals
from musrec_desktop.history.importing.imports import HistoryChange, PlaylistChange, TrackHistory
from musrec_desktop.history.importing.song_finder import Match, SongFinder, names_of
from musrec_desktop.library.database import Library
from musrec_desktop.playlists.stored import Playlist, all_playlists
from musrec_desktop.runtime.garbage import collection_paused
from musrec_desktop.text import counted, fold, one_line, shown_path


class ImportPlan(NamedTuple):
    change: HistoryChange
    matches: dict[Song, Match | None]  # every song that the file names
    smart_playlists: int  # which cannot be imported
    impossible_values: int


@collection_paused()
def plan_import(library: Library, path: Path) -> ImportPlan:
    from musrec_desktop.history.importing.formats.reading import read_history  # slow to load

    history, finder = read_history(path), SongFinder(library)
    listens, scrobbled = _new_listens(library, history, finder)
    known, linked = imports.track_histories(library), imports.linked_histories(library)
    merged: dict[int, TrackHistory] = {}
    matched = (
        (match.track.id, one) for song, one in history.totals if (match := finder.find(song))
    )
    for track_id, totals in [*matched, *scrobbled]:
        shown = linked.get(track_id)
        if track_id in known and not (shown and _merged(shown, totals) == shown):
            merged[track_id] = _merged(merged.get(track_id) or known[track_id], totals)
    tracks = [(one, known[one], new) for one, new in sorted(merged.items()) if new != known[one]]
    playlists = list(_playlist_changes(library, history, finder))
    if not any(finder.found.values()):
        example = next((f", such as {one_line(str(song))}" for song in finder.found), "")
        raise UserError(
            f"Nothing was imported from {shown_path(path)}: the library has none of its "
            f"{counted(len(finder.found), 'track')}{example}; scan your music first"
        )
    change = HistoryChange.of(history.program, tracks, listens, playlists)
    return ImportPlan(change, finder.found, history.smart_playlists, history.impossible_values)


def _merged(known: TrackHistory, totals: Totals) -> TrackHistory:
    """The history with an import's totals. Programs count the same plays, so the highest stands."""
    return TrackHistory(
        imported_plays=max(known.imported_plays, totals.plays),
        imported_skips=max(known.imported_skips, totals.skips),
        imported_rating=totals.rating or known.imported_rating,
        imported_love=int(known.imported_love or totals.loved),
        liked_at=max(known.liked_at, totals.loved_at),
        added_at=min(known.added_at, totals.added_at or known.added_at),
        last_played=max(known.last_played, _unless_future(totals.last_played)),
    )


def _unless_future(seconds: int) -> int:
    """The time, or 0 if a wrong clock must have made it."""
    return seconds if seconds <= datetime.now().timestamp() else 0


def _new_listens(
    library: Library, history: History, finder: SongFinder
) -> tuple[list[tuple[int, int]], list[tuple[int, Totals]]]:
    """The scrobbles that are not known yet, and each scrobbled track's totals with them.

    A known one is a play made here, or part of an earlier export. It goes by song and minute,
    since some exports drop the seconds.
    """
    if not history.scrobbles:
        return [], []
    times_of: dict[int, list[int]] = defaultdict(list)
    for song, times in history.scrobbles.items():
        if match := finder.find(song):
            times_of[match.track.id] += times
    stored = imports.imported_listens(library)
    earlier = ((track_id, time) for track_id, times in stored.items() for time in times)
    names = cache(lambda track_id: names_of(finder.tracks[track_id]))
    known = Counter(
        (time // 60, names(track_id))
        for track_id, time in [*earlier, *imports.own_plays(library)]
        if track_id in finder.tracks
    )
    minutes = {minute for minute, _ in known}
    listens, totals = [], []
    for track_id, times in sorted(times_of.items()):
        had = stored.get(track_id, set())
        plays = len(had) + times.count(0)
        for time in sorted(set(times) - {0}, key=lambda time: (time not in had, time)):
            if time // 60 in minutes and known[minute := (time // 60, names(track_id))]:
                known[minute] -= 1
            elif time not in had:
                listens.append((track_id, time))
                plays += 1
        totals.append((track_id, Totals(plays=plays, last_played=max(map(_unless_future, times)))))
    return listens, totals


def _playlist_changes(
    library: Library, history: History, finder: SongFinder
) -> Iterator[PlaylistChange]:
    """The playlists that are new, or have changed at their source since the last import."""
    imported, existing = imports.imported_playlists(library), all_playlists(library)
    contents = {(fold(playlist.name), playlist.track_ids) for playlist in existing}
    by_id = {playlist.id: playlist.track_ids for playlist in existing}
    taken, namesakes = {fold(playlist.name) for playlist in existing}, Counter[str]()
    for name, songs in history.playlists:
        name = one_line(name) or "Playlist"
        namesakes[name] += 1
        source = f"{history.program}\n{name}\n{namesakes[name]}"
        ids = tuple(match.track.id for match in map(finder.find, songs) if match)
        before = imported.get(source)
        if not ids or (fold(name), ids) in contents or (before and before.track_ids == ids):
            continue
        if not before or by_id.get(before.id) != before.track_ids:
            choices = _other_names(name, history.program, namesakes[name])
            name = next(one for one in choices if fold(one) not in taken)
            taken.add(fold(name))
        yield PlaylistChange(source, before, Playlist(0, name, ids))


def _other_names(name: str, program: str, first: int) -> Iterator[str]:
    yield from (name, f"{name} ({program})")
    yield from (f"{name} ({program} {number})" for number in count(max(2, first)))
