"""The owner's corrections, which override what a file says of a track."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import compress, count
from operator import ne
from typing import Any, NamedTuple

from musrec_desktop.library.database import IN_IDS, Library
from musrec_desktop.library.spellings import CREDIT_FIELDS, respelt, spellings_in
from musrec_desktop.library.stand_ins import IS_LISTED, Link, links_from, links_to
from musrec_desktop.metadata.editable import EDITABLE
from musrec_desktop.metadata.record import Metadata

Values = Mapping[str, Any]  # by field of Metadata
Corrections = Mapping[int, Values]  # by track

METADATA_COLUMNS = ", ".join(Metadata._fields)
METADATA_MARKS = ", ".join("?" * len(Metadata._fields))
_FIELDS_OF_ONE_TRACK = ("title", "number", "bpm")
_FIELDS_OF_ANY_RELEASE = ("title", "artist_lines", "composer", "work", "genre_lines", "bpm")


def corrections_of(library: Library, track_id: int) -> dict[str, Any]:
    """The track's corrections, and those that it takes from the tracks it stands in for."""
    own_corrections = _stored(library, track_id)
    if not (linked := _linked(library, track_id)):
        return own_corrections
    own = uncorrected(library, track_id)
    every = (linked | own_corrections).items()
    return {field: value for field, value in every if value != getattr(own, field)}


def corrected_fields(library: Library, track_ids: Sequence[int]) -> set[str]:
    """The fields that any of the tracks shows otherwise than its file, spellings included."""
    query = f"SELECT DISTINCT key FROM tracks, json_each(uncorrected) WHERE tracks.id {IN_IDS}"
    return {field for (field,) in library.rows(query, [json.dumps(list(track_ids))])}


def corrected_track_ids(library: Library) -> list[int]:
    """The listed tracks with a file of their own, which says otherwise in an editable field."""
    editable = json.dumps([field.stored_as for field in EDITABLE.values()])
    rows = library.rows(
        "SELECT tracks.id FROM tracks JOIN files ON files.id = file_id WHERE presence = 'present' "
        f"AND cue_track = '' AND {IS_LISTED} "
        f"AND EXISTS (SELECT 1 FROM json_each(uncorrected) WHERE key {IN_IDS})",
        [editable],
    )
    return [track_id for (track_id,) in rows]


def has_corrections(library: Library, track_ids: Sequence[int]) -> bool:
    """Whether any of the tracks has a correction, of its own or through a link."""
    query = f"SELECT id FROM tracks WHERE uncorrected NOT NULL AND id {IN_IDS}"
    rows = library.rows(query, [json.dumps(list(track_ids))]).fetchall()
    return any(corrections_of(library, track_id) for (track_id,) in rows)


def uncorrected(library: Library, track_id: int) -> Metadata | None:
    """What the file said when it was last read. None if the track has been forgotten."""
    row = _read(library, [track_id]).get(track_id)
    return row and row.own


def shown_metadata(library: Library, track_id: int) -> Metadata | None:
    """The track's metadata with its corrections and its artists' shown spellings."""
    row = _read(library, [track_id]).get(track_id)
    return row and row.shown


def store_metadata(library: Library, track_id: int, own: Metadata) -> None:
    """Store what the file says, with corrections applied. Drop those that it now agrees with."""
    if row := _read(library, [track_id]).get(track_id):
        _store(library, {track_id: row}, {track_id: own})


def show_corrections(library: Library, track_ids: Collection[int]) -> None:
    """Apply these tracks' corrections again, after they, their links or a spelling has changed."""
    rows = _read(library, track_ids)
    _store(library, rows, {track_id: row.own for track_id, row in rows.items()})


def correct(library: Library, corrections: Corrections) -> dict[int, Values]:
    """Correct tracks. Returns the values that were there before, of the fields that changed."""
    with library.writing() as db:
        rows = _read(library, corrections)
        owns = {track_id: row.own for track_id, row in rows.items()}
        before: dict[int, Values] = {}
        for track_id, (linked, stored) in _corrections(library, owns).items():
            earlier = linked | stored
            values = {f: earlier.get(f, getattr(owns[track_id], f)) for f in corrections[track_id]}
            before[track_id] = {f: v for f, v in values.items() if v != corrections[track_id][f]}
        db.conn.executemany(
            "REPLACE INTO corrections VALUES (?, ?, ?)",
            [(one, field, corrections[one][field]) for one in before for field in before[one]],
        )
        _store(library, rows, owns)
        links = links_from(library, rows).values()
        show_corrections(library, {link.stand_in_id for own in links for link in own})
    return before


class _Row(NamedTuple):
    own: Metadata  # as the file has it
    shown: Metadata
    artist_as_spelt: str


def _read(library: Library, track_ids: Collection[int]) -> dict[int, _Row]:
    query = (
        f"SELECT id, uncorrected, artist_as_spelt, {METADATA_COLUMNS} FROM tracks WHERE id {IN_IDS}"
    )
    found = {}
    for row in library.rows(query, [json.dumps(list(track_ids))]):
        shown = Metadata._make(row[3:])
        own = shown._replace(**json.loads(row[1])) if row[1] else shown
        found[row[0]] = _Row(own, shown, row[2])
    return found


def _corrections(
    library: Library, owns: Mapping[int, Metadata]
) -> dict[int, tuple[dict[str, Any], dict[str, Any]]]:
    """For each track, the corrections that it takes through its links, and its own."""
    ids = [json.dumps(list(owns))]
    query = f"SELECT stand_in_id FROM stand_ins WHERE stand_in_id {IN_IDS}"
    stand_ins = {one for (one,) in library.rows(query, ids)}
    stored: dict[int, dict[str, Any]] = defaultdict(dict)
    for one, field, value in library.rows(
        f"SELECT * FROM corrections WHERE track_id {IN_IDS}", ids
    ):
        stored[one][field] = value
    return {
        one: (_linked(library, one, own) if one in stand_ins else {}, stored[one])
        for one, own in owns.items()
    }


def _store(library: Library, rows: Mapping[int, _Row], owns: Mapping[int, Metadata]) -> None:
    """Update the rows from what their files say now. One that is the same is not written."""
    corrected, agreed = {}, []
    for track_id, (linked, stored) in _corrections(library, owns).items():
        own, values = owns[track_id], linked | stored
        same = [field for field in stored if getattr(own, field) == stored[field]]
        agreed += [(track_id, field) for field in same if field not in linked]
        corrected[track_id] = own.changed(**values) if values else own, values.keys() - same
    connection = library.db.conn
    connection.executemany("DELETE FROM corrections WHERE track_id = ? AND field = ?", agreed)
    fields = [*CREDIT_FIELDS, *CREDIT_FIELDS.values()]
    credits = (getattr(one, field) for one, _ in corrected.values() for field in fields)
    spellings = spellings_in(library, credits)
    updates = defaultdict(list)  # by the columns that they set
    for track_id, (metadata, typed) in corrected.items():
        own, shown, old = owns[track_id], respelt(metadata, spellings, typed), rows[track_id]
        as_spelt = metadata.artist_lines if metadata.artist_lines != shown.artist_lines else ""
        if (own, shown, as_spelt) != old:
            replaced, changed = _differing(own, shown), _differing(shown, old.shown)
            if "artist_lines" in changed:
                changed["namesake"] = ""  # until artists are next told apart
            notes = [json.dumps(replaced) if replaced else None, as_spelt]
            columns = "uncorrected", "artist_as_spelt", *changed
            updates[columns].append([*notes, *changed.values(), track_id])
    for columns, parameters in updates.items():
        assignments = ", ".join(f"{column} = ?" for column in columns)
        connection.executemany(f"UPDATE tracks SET {assignments} WHERE id = ?", parameters)


def _differing(first: Metadata, second: Metadata) -> dict[str, Any]:
    """The values of `first` in the fields in which the two differ."""
    return {Metadata._fields[at]: first[at] for at in compress(count(), map(ne, first, second))}


def _stored(library: Library, track_id: int) -> dict[str, Any]:
    return dict(library.rows("SELECT field, value FROM corrections WHERE track_id = ?", [track_id]))


def _linked(library: Library, track_id: int, own: Metadata | None = None) -> dict[str, Any]:
    """Missing tracks' corrections that also hold for their stand-in, whose file says `own`."""
    links = links_to(library, track_id)
    if not links or not (own := own or uncorrected(library, track_id)):
        return {}
    found: dict[str, Any] = {}
    if parts := [set(_stored(library, link.track_id).items()) for link in links if link.is_part]:
        found = dict(one for one in set.intersection(*parts) if one[0] not in _FIELDS_OF_ONE_TRACK)
    for link in links:
        if not link.is_part and (corrections := _stored(library, link.track_id)):
            fields = _fields_that_carry_over(library, link, own)
            found |= {field: value for field, value in corrections.items() if field in fields}
    return found


def _fields_that_carry_over(library: Library, link: Link, stand_in: Metadata) -> set[str]:
    """The fields in which a missing track's corrections also apply to its stand-in."""
    siblings = links_from(library, [link.track_id])[link.track_id]
    if len(siblings) > 1:  # an image that was cut up: the fields in which all its tracks agree
        parts = [uncorrected(library, one.stand_in_id) or stand_in for one in siblings]
        alike = {f for f in Metadata._fields if len({getattr(part, f) for part in parts}) == 1}
        return alike.difference(_FIELDS_OF_ONE_TRACK)
    # A copy: the fields in which it makes the same mistake, or says nothing.
    missing = uncorrected(library, link.track_id) or stand_in
    fields = Metadata._fields if missing.album == stand_in.album else _FIELDS_OF_ANY_RELEASE
    return {
        field
        for field in fields
        if stand_in.guessed or getattr(stand_in, field) in (getattr(missing, field), "", 0, None)
    }
