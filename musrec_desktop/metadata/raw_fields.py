"""One view of the tags that mutagen finds in any format."""

import re
from contextlib import suppress
from typing import Any

from mutagen.apev2 import APETextValue
from mutagen.id3 import POPM, UFID, TextFrame

from musrec_desktop.text import one_line

_MAX_TEXT = 500
_DECIMAL = re.compile(r"[-+]?(\d{1,9}\.?\d*|\.\d+)", re.ASCII)


class Fields:
    """Names are in lower case, without a prefix. Of several, the first that the file has counts."""

    def __init__(self, tags: Any, encoding: str) -> None:
        self._encoding = encoding
        items = tags.items()
        self._stored = {key.lower().rpartition(":")[2]: value for key, value in items}
        self.id3_ratings: list[int] = [frame.rating for _, frame in items if type(frame) is POPM]

    def texts(self, *names: str) -> list[str]:
        for name in names:
            if name in self._stored:
                texts = map(self._repaired, _as_texts(self._stored[name]))
                if found := list(dict.fromkeys(filter(None, texts))):
                    return found
        return []

    def text(self, *names: str) -> str:
        return next(iter(self.texts(*names)), "")

    def decimal(self, *names: str) -> float | None:
        """The number that the text starts with, as in "3/12" or "-6.2 dB"."""
        return float(found[0]) if (found := _DECIMAL.match(self.text(*names))) else None

    def count(self, *names: str) -> int:
        number = int(self.decimal(*names) or 0)
        return number if 0 < number < 10_000 else 0

    def _repaired(self, text: str) -> str:
        if self._encoding:
            with suppress(UnicodeError):
                text = text.encode("latin-1").decode(self._encoding)
        return one_line(text[:_MAX_TEXT])


def _as_texts(value: Any) -> list[str]:
    match value:
        case str():
            return [value]
        case bytes():
            return [value.decode(errors="replace")]
        case tuple((number, _)):  # MP4's "3 of 12"
            return [str(number)]
        case list() | APETextValue():
            return [text for part in value for text in _as_texts(part)]
        case UFID():
            return _as_texts(value.data)
        case TextFrame():
            return _as_texts(value.text)
        case _:
            return [str(value)]
