"""The catalogue as last stored, which loads ten times as fast as the tracks that it holds."""

from dataclasses import fields

from musrec_desktop.library.database import Library
from musrec_desktop.library.derived import StoredArrays, read_arrays, store_arrays
from musrec_desktop.library.fields import FIELDS, Track
from musrec_desktop.library.revisions import changes_since, latest_revision
from musrec_desktop.library.search.catalogue import NUMBERS, Catalogue
from musrec_desktop.library.search.packed_texts import PackedTexts
from musrec_desktop.library.search.text_column import TextColumn
from musrec_desktop.library.tracks import all_tracks, tracks_by_id

_NAME = "catalogue"
# Raise the number when folding or sorting changes. A change to the fields shows by itself.
_VERSION = "7 " + " ".join(
    f"{name}:{field.dtype or bool(field.queries)}" for name, field in FIELDS.items()
)
_TEXT_PARTS = [part.name for part in fields(PackedTexts)]


def store_catalogue(library: Library, revision: int, catalogue: Catalogue) -> None:
    """Store a catalogue, which must come from `Catalogue.of` and not from `updated`."""
    arrays = {"order": catalogue.order(), **catalogue.numbers}
    for field, column in catalogue.texts.items():
        arrays[field] = column.codes
        arrays |= {f"{field}.{part}": getattr(column.first, part) for part in _TEXT_PARTS}
    store_arrays(library, _NAME, _VERSION, StoredArrays(revision, arrays))


def current_catalogue(library: Library) -> tuple[int, Catalogue]:
    """The library's latest revision, and the catalogue at that revision."""
    if not (stored := read_arrays(library, _NAME, _VERSION)):
        return latest_revision(library), Catalogue.of(all_tracks(library))
    texts = {
        field: TextColumn(
            stored.arrays[field],
            PackedTexts(*(stored.arrays[f"{field}.{part}"] for part in _TEXT_PARTS)),
        )
        for field in Track._fields
        if field not in NUMBERS
    }
    catalogue = Catalogue({field: stored.arrays[field] for field in NUMBERS}, texts)
    catalogue.orders["artist"] = stored.arrays["order"]
    return caught_up_catalogue(library, stored.revision, catalogue)


def caught_up_catalogue(
    library: Library, revision: int, catalogue: Catalogue
) -> tuple[int, Catalogue]:
    """The latest revision, and the catalogue updated with the changes since `revision`."""
    revision, changed, _ = changes_since(library, revision)
    if changed:
        catalogue = catalogue.updated(changed, tracks_by_id(library, changed))
    return revision, catalogue
