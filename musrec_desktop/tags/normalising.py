"""One spelling for each tag, and no tags that say nothing about the music."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from musrec_desktop.text import fold, one_line

MAX_TAG_LENGTH = 300  # Last.fm allows 255


class TagName(NamedTuple):
    key: str  # shared by every spelling
    name: str


# The spelling to show, then others that differ by more than case, spaces and punctuation.
_SYNONYMS = """
hip-hop | trip-hop | post-rock | post-punk | post-hardcore | lo-fi | j-pop | k-pop | synthpop
singer-songwriter | chillout | easy listening | new wave | new age | shoegaze, shoegazer
r&b, rnb, rhythm and blues, r'n'b | drum and bass, dnb, d&b, drum'n'bass, drumnbass
rock and roll, rocknroll | a cappella, acapella, a capella
female vocalists, female vocalist, female vocals, female vocal, female voices, female singers
male vocalists, male vocalist, male vocals, male vocal, male voices, male singers
soundtrack, soundtracks, ost | ballad, ballads | cover, covers | christmas, xmas
progressive rock, prog rock | progressive metal, prog metal | alternative rock, alt rock, alternrock
psychedelic, psychadelic | world, world music | classical, classical music
50s, fifties | 60s, sixties | 70s, seventies | 80s, eighties | 90s, nineties
"""
_PLACEHOLDERS = """other, others, unknown, unknown genre, genre, none, null, n/a, misc, default,
miscellaneous, undefined, unclassifiable, no genre, various, various artists, music, general, all"""
_OPINIONS = """love, loved, loves, like, liked, awesome, amazing, cool, great, good, best, genius,
legend, legends, perfect, perfection, brilliant, fantastic, excellent, nice, bad, crap, shit,
overrated, underrated, masterpiece, good music, good stuff, great song, love it, love at first
listen, the best, check out, to check out, todo, wishlist, fucking awesome, guilty pleasure,
guilty pleasures, owned, mp3, flac, vinyl, spotify"""
_PRIVATE_NOTE = re.compile(
    r"\b(seen( them)? live|see live|favou?rites?|fav(e|s|es)?|i (own|have|love|like|want|saw|need)"
    r"|i've|i'm|under \d+ listeners|best (of \d+|songs?|albums?|bands?|ever)"
    r"|\d+ (of \d+ )?stars?)\b"
    r"|^my\b|^<3+$"
)
_ADDRESS = re.compile(r"https?://|www\.|\w\.(com|net|org|ru|info|fm|biz|to|cc|de|pl|in|me|co)\b")
_SEPARATORS = re.compile(r"[;,|/\\]")
_AND = re.compile(r"&|\+|(?<=[\s'-])n(?=[\s'-])")
_DECADE = re.compile(r"(?:19(?=[3-9])|20(?=[01]))(\d0s)")


def _squeeze(text: str) -> str:
    folded = _AND.sub("and", fold(text))
    letters = "".join(char for char in folded if unicodedata.category(char)[0] in "LNM")
    return decade[1] if (decade := _DECADE.fullmatch(letters)) else letters


_PREFERRED = {
    _squeeze(spelling): spellings.split(",")[0].strip()
    for spellings in re.split(r"[|\n]", _SYNONYMS.strip())
    for spelling in spellings.split(",")
}
_MEANINGLESS = {_squeeze(word) for word in f"{_PLACEHOLDERS},{_OPINIONS}".split(",")}


@lru_cache(maxsize=100_000)
def tag_name(text: str) -> TagName:
    """The tag that this spelling stands for. Nothing is dropped, so it suits the owner's tags."""
    key = _squeeze(text)
    if key in _PREFERRED:
        return TagName(_squeeze(_PREFERRED[key]), _PREFERRED[key])
    name = unicodedata.normalize("NFC", one_line(text).lower())
    return TagName(key or name, key if re.fullmatch(r"\d0s", key) else name)


@lru_cache(maxsize=100_000)
def clean_tags(text: str) -> tuple[TagName, ...]:
    """The tags in one value from a file or a service: none, one, or several as in "Metal; Punk"."""
    tags = []
    for value in text.split(";"):
        if not _ADDRESS.search(value.lower()):
            whole = _squeeze(value) in _PREFERRED or _squeeze(value) in _MEANINGLESS
            parts = [value] if whole else _SEPARATORS.split(value)
            tags += [tag_name(part.strip(" &")) for part in parts if _describes_music(part)]
    return tuple(dict.fromkeys(tags))


def as_genre(name: str) -> str:
    """A tag's name as files spell a genre: "Drum and Bass"."""
    return re.sub(r"(?<![\w'])(?!and\b)[a-z]", lambda letter: letter[0].upper(), name)


def _describes_music(text: str) -> bool:
    key = _squeeze(text)
    return (
        bool(key)
        and len(text) <= MAX_TAG_LENGTH
        and key not in _MEANINGLESS
        and not _PRIVATE_NOTE.search(fold(text))
    )
