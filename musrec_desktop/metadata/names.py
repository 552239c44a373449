"""Comparing artists and titles: who is credited, how they sort, and which songs are one."""

import re
from functools import lru_cache

from musrec_desktop.text import fold, natural_key

_EDITION_WORDS = (
    r"remaster|\blive\b|version|\bedit\b|mix\b|\bmono\b|\bstereo\b|\bdemo\b|acoustic|unplugged"
    r"|bonus|single|deluxe|explicit|anniversary|\btake \d|re-?record|instrumental|session"
)
_EDITION = re.compile(
    rf"\s*[(\[][^)\]]*(?:{_EDITION_WORDS})[^)\]]*[)\]]|\s+[-\u2013]\s+[^-]*(?:{_EDITION_WORDS}).*$",
    re.IGNORECASE,
)
_PUNCTUATION = re.compile(r"[ -/:-@\[-`{-~]")
_LEADING_PUNCTUATION = re.compile(r"^[\W_]+(?=[^\W_])")  # but "!!!" stays
_NO_TITLE = re.compile(r"(audio|track|untitled|unknown|intro|outro|interlude|skit|\d)*")
# Words that name a form, a tempo or a place on an album, and so fit any number of pieces.
_GENERIC_WORDS = """
adagietto adagio agitato allegretto allegro andante andantino animato appassionato assai brio
cantabile con di e espressivo fuoco giocoso grave grazioso larghetto largo lento ma maestoso
moderato molto moto non poco prestissimo presto quasi sostenuto spiritoso tempo troppo un vivace
air allemande alla aria bourree cadenza capriccio chorale chorus coda concerto courante duet etude
fantasia finale fuga fugue gavotte gigue impromptu improvisation intermezzo march mazurka menuet
menuetto minuet minuetto movement nocturne ouverture overture prelude preludio recitative
recitativo romance rondo sarabande scherzo sinfonia sonata suite toccata trio variation waltz
kyrie gloria credo sanctus benedictus agnus dei major minor flat sharp in no op and the a b c d f g
audio bonus chapter credits end ending epilogue hidden instrumental interlude intro introduction
main opening outro part piste prologue pt reprise side skit theme title titles track unknown
unnamed untitled
"""
_GENERIC = frozenset(_GENERIC_WORDS.split())
_WORD = re.compile(r"[^\W\d_]+")
_ROMAN_NUMERAL = re.compile(r"x{0,3}(ix|iv|v?i{0,3})")
_MOVEMENT_NUMBER = re.compile(r"[IVX]+\. ")
_LIVE_ALBUM = re.compile(r"\blive\b|unplugged|in concert|sessions?\b|remix|demos\b", re.IGNORECASE)
_GUEST = re.compile(r"\s+[(\[]?(?:feat\.?|ft\.|featuring)\s+(.*?)[)\]]?$", re.IGNORECASE)
_BETWEEN_COMPOSERS = re.compile(r";|(?<=[\w.]{3}) ?/ ?(?=[\w.]{2})")  # but not in AC/DC

_BETWEEN_ARTISTS = re.compile(
    r"(\s*[\n;]\s*|\s+[(\[]?(?:feat\.?|ft\.|featuring)\s+)", re.IGNORECASE
)
_TRAILING_ARTICLE = re.compile(r"^(.+), (the)$", re.IGNORECASE)
_NOBODY = {
    "", "unknown", "unknown artist", "[unknown]", "<unknown>", "various", "various artists", "va",
}  # fmt: skip


def plain_title(title: str) -> str:
    """The title without "(2011 Remaster)", "- Live at Leeds" or "feat. Somebody"."""
    return without_guests(_EDITION.sub("", title)) or title


def song_name(artist_lines: str, title: str) -> str | None:
    """A key that all of an artist's versions of a song share; None if the names are too vague."""
    artist = first_credit(artist_lines)
    title = _PUNCTUATION.sub("", fold(plain_title(title)))
    if not is_somebody(artist) or _NO_TITLE.fullmatch(title):
        return None
    return f"{artist_key(artist)}\n{title}"


def is_generic_title(title: str) -> bool:
    """Whether the title is like "I. Allegro", "Intro" or "Untitled #3", as many pieces' are."""
    if _MOVEMENT_NUMBER.match(title):
        return True
    if (first := _WORD.match(title)) and not _is_generic_word(first[0]):
        return False  # settles most titles quickly
    return all(map(_is_generic_word, _WORD.findall(fold(plain_title(title)))))


def _is_generic_word(word: str) -> bool:
    return (word := fold(word)) in _GENERIC or bool(_ROMAN_NUMERAL.fullmatch(word))


def is_marked_as_version(title: str, album: str) -> bool:
    """Whether the names say that this is a live, remixed or other version."""
    return bool(_EDITION.search(title) or _LIVE_ALBUM.search(album))


def first_credit(artist_lines: str) -> str:
    return next(iter(credited_artists(artist_lines)), "")


def artist_key(name: str) -> str:
    """A key for comparing artists, the same for "The Kinks", "Kinks" and "Kinks, The"."""
    return fold(name).removeprefix("the ").removesuffix(", the")


def has_article(name: str) -> bool:
    return fold(name) != artist_key(name)


@lru_cache(maxsize=50_000)
def credited_artists(artist_lines: str, artist_names: str = "") -> tuple[str, ...]:
    """Each artist of a credit, split at "feat." and ";" only, so that AC/DC stays whole.

    `artist_names` is the file's own list, which counts while the credit still names any of them.
    """
    listed = artist_names.split("\n") if artist_names else []
    if not any(fold(name) in fold(artist_lines) for name in listed):
        lines = re.split(r"[\n;]", artist_lines)
        listed = [part.strip() for line in lines for part in _GUEST.split(line)]
    return tuple(_TRAILING_ARTICLE.sub(r"\2 \1", name) for name in listed if name)


def composers_in(credit: str) -> list[str]:
    return [*filter(None, map(str.strip, _BETWEEN_COMPOSERS.split(credit)))]


@lru_cache(maxsize=50_000)
def credit_parts(credit: str) -> tuple[str, ...]:
    """A credit cut into its artists, at the even places, and the text between them."""
    parts = _BETWEEN_ARTISTS.split(credit)
    if len(parts) > 1 and re.fullmatch(r"[^(\[]*[)\]]", parts[-1]):  # its bracket opened earlier
        parts[-1:] = [parts[-1][:-1], parts[-1][-1], ""]
    return tuple(parts)


def given_name_first(name: str) -> str:
    """The name "Dylan, Bob" as "Bob Dylan". One without a comma stays as it is."""
    surname, comma, given_names = name.partition(",")
    return f"{given_names.strip()} {surname.strip()}" if comma else name


def without_guests(name: str) -> str:
    return _GUEST.sub("", name)


def is_somebody(artist: str) -> bool:
    return fold(artist) not in _NOBODY


@lru_cache(maxsize=50_000)
def sort_key(name: str) -> bytes:
    """A key for sorting names: The Beatles go under B, "Odd" Ned under O, and 2 before 10.

    Unknown and various artists go last.
    """
    bare = artist_key(_LEADING_PUNCTUATION.sub("", name))
    key = _LEADING_PUNCTUATION.sub("", bare)
    return natural_key(key).encode() if is_somebody(name) else b"\xff"
