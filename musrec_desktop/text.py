"""Comparing and showing other people's text."""

import os
import re
import time
import unicodedata
from functools import lru_cache

_ACCENTS = re.compile("[\u0300-\u036f]")
# Letters and marks that Unicode does not decompose, and that people type in plain ASCII.
_LOOKALIKES = (
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "\u0131": "i"}
    | dict.fromkeys("\u2018\u2019\u02bc", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014", "-")
)
_LOOKALIKE = re.compile(f"[{''.join(_LOOKALIKES)}]")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")
_PUNCTUATION = re.compile(
    r"[!-/:-@\[-`{-~\u00a1\u00ab\u00b7\u00bb\u00bf\u2010-\u205e\u3001-\u3003\u3008-\u301f\u30fb]+"
)
_DIGITS = re.compile("0*([0-9]+)")
_KATAKANA = re.compile("[\u30a1-\u30f6]")
_KATAKANA_TO_HIRAGANA = 0x60


def fold_uncached(text: str) -> str:
    """The form in which names are compared: no case, accents, odd apostrophes or extra spaces."""
    text = text.replace("`", "'")
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.replace("\u00b4", "'")).casefold()
        text = _LOOKALIKE.sub(lambda found: _LOOKALIKES[found[0]], _ACCENTS.sub("", text))
    return " ".join(text.lower().split())


fold = lru_cache(maxsize=20_000)(fold_uncached)  # artists and albums come again and again


def natural_key(text: str) -> str:
    """A sort key in which 2 comes before 10: each number follows a character for its length."""
    return _DIGITS.sub(lambda found: chr(ord("0") + min(9, len(found[1]))) + found[1], text)


def one_line(text: str) -> str:
    """The text with control characters and runs of white space replaced by single spaces."""
    return " ".join(_CONTROLS.sub(" ", text).split())


def joined_lines(lines: str) -> str:
    return lines.replace("\n", ", ")


def shown_path(path: bytes | os.PathLike[str]) -> str:
    """A path for people to read; bytes that are not text become a replacement mark."""
    return _CONTROLS.sub("\ufffd", os.fsdecode(path))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def clock(seconds: float) -> str:
    """A duration as 3:07 or 1:03:07."""
    minutes, second = divmod(round(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def day(seconds: int) -> str:
    """The local date of a time in seconds since 1970."""
    return time.strftime("%Y-%m-%d", time.localtime(seconds))


def iso_time(seconds: int) -> str | None:
    """A time in seconds since 1970 as ISO 8601 in UTC; None for 0, which means never."""
    return time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime(seconds)) if seconds else None


def span(seconds: float) -> str:
    """A total playing time, roughly: 42 min, 3 h 5 min or 12 days."""
    hours, minutes = divmod(round(seconds / 60), 60)
    if hours >= 48:
        return f"{round(hours / 24):,} days"
    return f"{hours} h {minutes} min" if hours else f"{max(1, minutes)} min"


def fold_for_search(text: str, punctuation: str = "") -> str:
    """The folded text with katakana as hiragana, and each run of punctuation as `punctuation`."""
    text = _PUNCTUATION.sub(punctuation, fold_uncached(text).replace("&", "and"))
    if not text.isascii():
        text = _KATAKANA.sub(lambda kana: chr(ord(kana[0]) - _KATAKANA_TO_HIRAGANA), text)
    return " ".join(text.split()).replace("\0 ", "\0")


def spellings(typed: str) -> set[str]:
    """The folded forms to search for, so that "jay-z" finds Jay Z and "jay z" finds Jay-Z."""
    joined = fold_for_search(typed)
    return {joined, joined.replace(" ", ""), fold_for_search(typed, " ")} - {""}
