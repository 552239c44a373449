"""The owner's corrections, which override what a file says of a track."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from musrec_desktop.library.database import Library
from musrec_desktop.library.stand_ins import IN_IDS, Link, links_from, links_to
from musrec_desktop.metadata.record import Metadata

Values = Mapping[str, Any]  # by field of Metadata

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
    """The fields that are corrected in any of the tracks."""
    query = f"SELECT id FROM tracks WHERE uncorrected NOT NULL AND id {IN_IDS}"
    corrected = library.rows(query, [json.dumps(list(track_ids))]).fetchall()
    return {field for (track_id,) in corrected for field in corrections_of(library, track_id)}


def uncorrected(library: Library, track_id: int) -> Metadata | None:
    """What the file said when it was last read. None if the track has been forgotten."""
    query = f"SELECT uncorrected, {METADATA_COLUMNS} FROM tracks WHERE id = ?"
    if not (row := library.rows(query, [track_id]).fetchone()):
        return None
    return Metadata._make(row[1:])._replace(**json.loads(row[0] or "{}"))


def store_metadata(library: Library, track_id: int, own: Metadata) -> None:
    """Store what the file says, with corrections applied. Drop those that it now agrees with."""
    stored, linked = _stored(library, track_id), _linked(library, track_id, own)
    for field, value in stored.items():
        if getattr(own, field) == value and field not in linked:
            query = "DELETE FROM corrections WHERE track_id = ? AND field = ?"
            library.rows(query, [track_id, field])
    shown = own.changed(**linked | stored) if linked or stored else own
    replaced = {
        field: was for field, was, now in zip(own._fields, own, shown, strict=True) if was != now
    }
    values = [json.dumps(replaced) if replaced else None, *shown]
    # A track that is the same as before must not count as changed.
    library.rows(
        f"UPDATE tracks SET (uncorrected, {METADATA_COLUMNS}) = (?, {METADATA_MARKS}) "
        f"WHERE id = ? AND (uncorrected, {METADATA_COLUMNS}) IS NOT (?, {METADATA_MARKS})",
        [*values, track_id, *values],
    )


def show_corrections(library: Library, track_id: int) -> None:
    """Apply a track's corrections again, after they or its links have changed."""
    if own := uncorrected(library, track_id):
        store_metadata(library, track_id, own)


def correct(library: Library, track_id: int, values: Values) -> Values:
    """Correct a track. Returns the values that were shown before, of the fields that changed."""
    with library.writing() as db:
        if not (own := uncorrected(library, track_id)):
            return {}
        before = own._asdict() | corrections_of(library, track_id)
        changes = {field: value for field, value in values.items() if value != before[field]}
        db.conn.executemany(
            "REPLACE INTO corrections VALUES (?, ?, ?)",
            [(track_id, *change) for change in changes.items()],
        )
        store_metadata(library, track_id, own)
        for link in links_from(library, [track_id]).get(track_id, ()):
            show_corrections(library, link.stand_in_id)
    return {field: before[field] for field in changes}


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
