"""The name that the library shows for each other spelling of an artist."""

import json
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from musrec_desktop.library.database import IN_IDS, Library
from musrec_desktop.metadata.names import credit_parts
from musrec_desktop.metadata.record import Metadata

# Each field that holds a credit, and the field that lists its artists apart.
CREDIT_FIELDS = {"artist_lines": "artist_names", "album_artist": "album_artist_names"}


class Spelling(NamedTuple):
    name: str  # that is shown; the spelling itself if the owner has split it off
    is_chosen: bool  # by the owner. The others are worked out again after each scan.


Spellings = Mapping[str, Spelling]  # by the exact text in a credit


def all_spellings(library: Library) -> dict[str, Spelling]:
    rows = library.rows("SELECT spelling, name, is_chosen FROM artist_spellings")
    return {text: Spelling(name, bool(is_chosen)) for text, name, is_chosen in rows}


def spellings_in(library: Library, credits: Iterable[str]) -> dict[str, Spelling]:
    """The stored spellings that occur in these credits."""
    names = list({name for credit in set(credits) for name in names_in(credit)})
    query = f"SELECT spelling, name, is_chosen FROM artist_spellings WHERE spelling {IN_IDS}"
    rows = library.rows(query, [json.dumps(names)])
    return {text: Spelling(name, bool(is_chosen)) for text, name, is_chosen in rows}


def names_in(credit: str) -> list[str]:
    """The artists of a credit, exactly as it spells them."""
    return list(filter(None, credit_parts(credit)[::2]))


def respelt(metadata: Metadata, spellings: Spellings, typed: Iterable[str] = ()) -> Metadata:
    """The metadata with each artist's shown name. In `typed` fields, only the owner's choices."""
    changes = {}
    for field, listing in CREDIT_FIELDS.items() if spellings else ():
        for name in (field, listing):
            credit = getattr(metadata, name)
            if (shown := respelt_credit(credit, spellings, only_chosen=field in typed)) != credit:
                changes[name] = shown
    return metadata._replace(**changes) if changes else metadata  # type: ignore[arg-type]


def respelt_credit(credit: str, spellings: Spellings, *, only_chosen: bool = False) -> str:
    parts = list(credit_parts(credit))
    for at in range(0, len(parts), 2):
        if (found := spellings.get(parts[at])) and (found.is_chosen or not only_chosen):
            parts[at] = found.name
    return "".join(parts)
