"""Comparing and showing other people's text."""

import os
import re
import unicodedata
from functools import lru_cache

_ACCENTS = re.compile("[\u0300-\u036f]")
# Letters and marks that Unicode does not decompose, and that people type in plain ASCII.
_LOOKALIKES = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "\u0131": "i"}
    | dict.fromkeys("\u2018\u2019\u02bc\u00b4`", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014", "-")
)
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")


@lru_cache(maxsize=20_000)  # artists and albums come again and again
def fold(text: str) -> str:
    """The form in which names are compared: no case, accents, odd apostrophes or extra spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.translate(_LOOKALIKES)).casefold()
        text = _ACCENTS.sub("", text).translate(_LOOKALIKES)
    return " ".join(text.lower().split())


def one_line(text: str) -> str:
    """Without the control characters that would act on a terminal or break a playlist."""
    return " ".join(_CONTROLS.sub(" ", text).split())


def shown_path(path: bytes | os.PathLike[str]) -> str:
    """A path for people to read; bytes that are not text become a replacement mark."""
    return _CONTROLS.sub("\ufffd", os.fsdecode(path))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def clock(seconds: float) -> str:
    """3:07, or 1:03:07."""
    minutes, second = divmod(round(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def span(seconds: float) -> str:
    """A total playing time, roughly: 42 min, 3 h 5 min or 12 days."""
    hours, minutes = divmod(round(seconds / 60), 60)
    if hours >= 48:
        return f"{round(hours / 24):,} days"
    return f"{hours} h {minutes} min" if hours else f"{max(1, minutes)} min"
