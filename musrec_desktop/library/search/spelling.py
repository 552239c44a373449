"""The form in which a search compares text: folded, without punctuation, and in one kana."""

import re

from musrec_desktop.text import fold_uncached

_PUNCTUATION = re.compile(
    r"[!-/:-@\[-`{-~\u00a1\u00ab\u00b7\u00bb\u00bf\u2010-\u205e\u3001-\u3003\u3008-\u301f\u30fb]+"
)
_KATAKANA = re.compile("[\u30a1-\u30f6]")
_KATAKANA_TO_HIRAGANA = 0x60


def fold_for_search(text: str, punctuation: str = "") -> str:
    """`punctuation` takes the place of each run of it. NULs, which end entries, stay."""
    text = _PUNCTUATION.sub(punctuation, fold_uncached(text).replace("&", "and"))
    if not text.isascii():
        text = _KATAKANA.sub(lambda kana: chr(ord(kana[0]) - _KATAKANA_TO_HIRAGANA), text)
    return " ".join(text.split()).replace("\0 ", "\0")


def spellings(typed: str) -> set[str]:
    """So that "jay-z" finds Jay Z, and "jay z" finds Jay-Z. None, for punctuation alone."""
    joined = fold_for_search(typed)
    return {joined, joined.replace(" ", ""), fold_for_search(typed, " ")} - {""}
