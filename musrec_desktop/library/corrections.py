"""The owner's corrections, which stand over what a file says of a track."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from musrec_desktop.library.database import Library
from musrec_desktop.metadata.record import Metadata

Values = Mapping[str, Any]  # by field of Metadata

METADATA_COLUMNS = ", ".join(Metadata._fields)
METADATA_MARKS = ", ".join("?" * len(Metadata._fields))


def corrections_of(library: Library, track_id: int) -> dict[str, Any]:
    return dict(library.rows("SELECT field, value FROM corrections WHERE track_id = ?", [track_id]))


def corrected_fields(library: Library, track_ids: Sequence[int]) -> set[str]:
    """Those that are corrected in any of the tracks."""
    query = "SELECT field FROM corrections WHERE track_id IN (SELECT value FROM json_each(?))"
    return {field for (field,) in library.rows(query, [json.dumps(list(track_ids))])}


def uncorrected(library: Library, track_id: int) -> Metadata | None:
    """What the file said when it was last read. None if the track has been forgotten."""
    query = f"SELECT uncorrected, {METADATA_COLUMNS} FROM tracks WHERE id = ?"
    if not (row := library.rows(query, [track_id]).fetchone()):
        return None
    return Metadata._make(row[1:])._replace(**json.loads(row[0] or "{}"))


def store_metadata(library: Library, track_id: int, own: Metadata) -> None:
    """Show `own`, corrected. A correction that the file now agrees with has served its purpose."""
    corrections = corrections_of(library, track_id)
    for field in [field for field, value in corrections.items() if getattr(own, field) == value]:
        library.rows("DELETE FROM corrections WHERE track_id = ? AND field = ?", [track_id, field])
        del corrections[field]
    shown = own.changed(**corrections) if corrections else own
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


def correct(library: Library, track_id: int, values: Values) -> Values:
    """Returns the values that were shown before, of the fields that changed."""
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
    return {field: before[field] for field in changes}
