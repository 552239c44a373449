"""Proposals of the Tidy page, and accepting and ignoring them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from musrec_desktop.editing.artist_spellings import (
    SpellingChanges,
    merging,
    set_spellings,
    tell_namesakes_apart,
)
from musrec_desktop.editing.correcting import genre_renaming, set_values
from musrec_desktop.library.corrections import Corrections
from musrec_desktop.library.database import IN_IDS, Library
from musrec_desktop.library.hidden_duplicates import Hiding, hidings_for, set_hidings, showings_for
from musrec_desktop.library.spellings import all_spellings
from musrec_desktop.library.undo import Done, Edit, reversible


class Topic(StrEnum):
    """What a proposal is about. Each value is what the user reads."""

    ARTISTS = "Artists"
    ALBUMS = "Albums"
    GENRE_SPELLINGS = "Genre spellings"
    DUPLICATES = "Duplicates"
    COVERS = "No cover"
    YEARS = "No year"
    GENRES = "No genre"
    NUMBERS = "Track numbers"
    HIDDEN = "Hidden copies"


class FieldChange(NamedTuple):
    """A new value for a field, in those of some tracks that still have the old one."""

    field: str  # of Metadata
    old: Any
    new: Any
    track_ids: Sequence[int]


class Proposal(NamedTuple):
    key: str  # the same each time that it is found, so that it can be ignored
    subject: str
    finding: str
    remedy: str  # empty if there is none to propose
    track_ids: Sequence[int]
    is_sure: bool = True  # if not, "Accept all" leaves it
    artists: Mapping[str, str] = {}  # new names, by the old
    genres: Mapping[str, str] = {}  # likewise
    changes: Sequence[FieldChange] = ()
    kept_ids: Mapping[int, int] = {}  # by the id of each track to hide
    shown_ids: Sequence[int] = ()  # hidden tracks to show again
    copies: Sequence[Sequence[str]] = ()  # of a duplicate: a row for each of `track_ids`


Findings = dict[Topic, list[Proposal]]


class _Changes(NamedTuple):
    corrections: Corrections
    spellings: SpellingChanges
    hidings: Mapping[int, Hiding]


def accept(proposals: Sequence[Proposal]) -> Edit[None]:
    """An edit that carries out these proposals, where the library is still as they found it."""

    def edit(library: Library) -> Done[None]:
        artists = {old: new for one in proposals for old, new in one.artists.items()}
        genres = {old: new for one in proposals for old, new in one.genres.items()}
        with library.writing():
            corrections = genre_renaming(library, genres.get) if genres else {}
            for one, field, value in _still_needed(library, proposals):
                corrections.setdefault(one, {})[field] = value
            hidings = showings_for(library, [shown for one in proposals for shown in one.shown_ids])
            hidings |= hidings_for(library, kept_ids_of(proposals))
            spellings = merging(all_spellings(library), artists, is_chosen=True)
            return reversible(_apply, _Changes(corrections, spellings, hidings))(library)

    return edit


def kept_ids_of(proposals: Iterable[Proposal]) -> dict[int, int]:
    return {track_id: kept for one in proposals for track_id, kept in one.kept_ids.items()}


def ignore(keys: Iterable[str]) -> Edit[None]:
    """An edit after which these proposals are made no more."""
    return reversible(_set_ignored, dict.fromkeys(keys, True))


def stop_ignoring(library: Library) -> Done[None]:
    return reversible(_set_ignored, dict.fromkeys(ignored_keys(library), False))(library)


def ignored_keys(library: Library) -> set[str]:
    return {key for (key,) in library.rows("SELECT key FROM ignored_proposals")}


def field_changes(field: str, new: Any, old_values: Iterable[tuple[int, Any]]) -> list[FieldChange]:
    """The changes that give tracks a value, from each one's id and the value that it has."""
    by_value = defaultdict(list)
    for track_id, old in old_values:
        by_value[old].append(track_id)
    return [FieldChange(field, old, new, ids) for old, ids in by_value.items() if old != new]


def _still_needed(
    library: Library, proposals: Iterable[Proposal]
) -> Iterable[tuple[int, str, Any]]:
    """The id, field and new value for each track that still has a change's old value."""
    by_field = defaultdict(list)
    for change in (change for proposal in proposals for change in proposal.changes):
        by_field[change.field].append(change)
    for field, changes in by_field.items():
        ids = json.dumps([one for change in changes for one in change.track_ids])
        now = dict(library.rows(f"SELECT id, {field} FROM tracks WHERE id {IN_IDS}", [ids]))
        for _, old, new, track_ids in changes:
            yield from ((one, field, new) for one in track_ids if now.get(one) == old)


def _apply(library: Library, changes: _Changes) -> _Changes:
    with library.writing():
        undoing = _Changes(
            set_values(library, changes.corrections),
            set_spellings(library, changes.spellings),
            set_hidings(library, changes.hidings),
        )
        if changes.spellings:
            tell_namesakes_apart(library)
    return undoing


def _set_ignored(library: Library, keys: dict[str, bool]) -> dict[str, bool]:
    with library.writing() as db:
        before = ignored_keys(library)
        db.conn.executemany("DELETE FROM ignored_proposals WHERE key = ?", zip(keys))
        db.conn.executemany("INSERT INTO ignored_proposals VALUES (?)", zip(filter(keys.get, keys)))
    return {key: key in before for key in keys}
