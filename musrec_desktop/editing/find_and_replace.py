"""Replacing text in the fields of many tracks."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.library.corrections import Corrections
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.metadata.editable import EDITABLE, as_typed

TEXT_FIELDS = ("title", "artist", "album", "album_artist", "composer", "genre")  # of EDITABLE


class Replacing(NamedTuple):
    find: str  # plain text, never a pattern
    replacement: str
    fields: Sequence[str] = TEXT_FIELDS
    match_case: bool = False
    whole_words: bool = False


class Replacement(NamedTuple):
    track_ids: list[int]  # all that have this value
    field: str  # a key of EDITABLE
    old: str  # as typed
    new: str


def replacements(
    catalogue: Catalogue, track_ids: Sequence[int], wanted: Replacing
) -> list[Replacement]:
    """The values that would change. One that would be invalid, as an empty title is, is left."""
    if not wanted.find:
        return []
    text = re.escape(wanted.find)
    pattern = re.compile(
        rf"(?<!\w){text}(?!\w)" if wanted.whole_words else text, 0 if wanted.match_case else re.I
    )
    found, rows = [], catalogue.rows_of(track_ids)
    for name in wanted.fields:
        field, ids_by_value = EDITABLE[name], defaultdict(list)
        values = catalogue.values(field.stored_as, rows)
        for value, track_id in zip(values, catalogue.ids[rows].tolist(), strict=True):
            ids_by_value[value.replace("\n", "; ")].append(track_id)
        for old in filter(pattern.search, ids_by_value):
            with suppress(UserError):
                new = as_typed(field.parse(pattern.sub(lambda _: wanted.replacement, old)))
                found += [Replacement(ids_by_value[old], name, old, new)] if new != old else []
    return found


def as_corrections(changes: Iterable[Replacement]) -> Corrections:
    corrections: dict[int, dict[str, str]] = defaultdict(dict)
    for track_ids, name, _, new in changes:
        value = EDITABLE[name].parse(new)
        for track_id in track_ids:
            corrections[track_id][EDITABLE[name].stored_as] = value
    return corrections
