"""The fields that the owner can correct, and their values as typed, stored and written."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.metadata.record import Metadata
from musrec_desktop.text import one_line

MAX_FIELD_LETTERS = 500
_ALIASES = {
    "artists": "artist", "albumartist": "album_artist", "genres": "genre", "date": "year",
    "track": "number", "tracknumber": "number", "track_number": "number", "discnumber": "disc",
    "disc_number": "disc",
}  # fmt: skip


def _title(text: str) -> str:
    if not text:
        raise ValueError("cannot be empty")
    return text


def _lines(text: str) -> str:
    return "\n".join(dict.fromkeys(filter(None, map(str.strip, text.split(";")))))


def _year(text: str) -> int:
    if text and not re.fullmatch(r"[12][0-9]{3}", text):
        raise ValueError("must have four digits, as in 1998")
    return int(text or 0)


def _count(text: str) -> int:
    if not (found := re.fullmatch(r"([0-9]{0,4})|([0-9]{1,4}) ?/ ?[0-9]+", text)):
        raise ValueError("must be a whole number up to 9999")
    return int(found[1] or found[2] or 0)


def _bpm(text: str) -> float | None:
    is_number = re.fullmatch(r"[0-9]{1,3}([.,][0-9]{1,3})?", text)
    bpm = float(text.replace(",", ".")) if is_number else None
    if text and not (bpm and 20 <= bpm <= 500):
        raise ValueError("must be a number from 20 to 500")
    return bpm


class Editable(NamedTuple):
    label: str
    stored_as: str  # the field of Metadata and of Track
    convert: Callable[[str], Any] = str

    def parse(self, typed: str) -> Any:
        """The value to store for typed text. Empty text clears the field. Raises UserError."""
        text = one_line(typed)
        if len(text) > MAX_FIELD_LETTERS:
            raise UserError(f"{self.label} is over the limit of {MAX_FIELD_LETTERS} characters")
        try:
            return self.convert(text)
        except ValueError as error:
            given = f", not “{text}”" if text else ""
            raise UserError(f"{self.label} {error}{given}") from None

    def value_in(self, metadata: Metadata) -> Any:
        return getattr(metadata, self.stored_as)


def as_written(value: object) -> list[str]:
    """A stored value as the texts that a file holds."""
    return (f"{value:g}" if isinstance(value, float) else str(value or "")).splitlines()


def as_typed(value: object) -> str:
    return "; ".join(as_written(value))


# By the name that commands and `write_fields` use.
EDITABLE = {
    "title": Editable("Title", "title", _title),
    "artist": Editable("Artists", "artist_lines", _lines),
    "album": Editable("Album", "album"),
    "album_artist": Editable("Album artist", "album_artist"),
    "composer": Editable("Composer", "composer"),
    "genre": Editable("Genres", "genre_lines", _lines),
    "year": Editable("Year", "year", _year),
    "number": Editable("Track number", "number", _count),
    "disc": Editable("Disc", "disc", _count),
    "bpm": Editable("BPM", "bpm", _bpm),
}


def editable_name(typed: str) -> str:
    """The key of EDITABLE for a field's name as a user typed it. Raises UserError."""
    name = re.sub(r"[ -]", "_", one_line(typed).lower())
    if (name := _ALIASES.get(name, name)) not in EDITABLE:
        raise UserError(f"“{one_line(typed)}” cannot be edited; these can: {', '.join(EDITABLE)}")
    return name
