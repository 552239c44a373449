"""Telling from names which tracks are versions of one song, and which are not everyday music."""

import re

from musrec_desktop.library.subjects import artist_key, first_credit, is_somebody, without_guests
from musrec_desktop.library.tracks import Track
from musrec_desktop.text import fold

_EDITION_WORDS = (
    r"remaster|\blive\b|version|\bedit\b|mix\b|\bmono\b|\bstereo\b|\bdemo\b|acoustic|unplugged"
    r"|bonus|single|deluxe|explicit|anniversary|\btake \d|re-?record|instrumental|session"
)
_EDITION = re.compile(
    rf"\s*[(\[][^)\]]*(?:{_EDITION_WORDS})[^)\]]*[)\]]|\s+[-\u2013]\s+[^-]*(?:{_EDITION_WORDS}).*$",
    re.IGNORECASE,
)
_PUNCTUATION = re.compile(r"[ -/:-@\[-`{-~]")
_NO_TITLE = re.compile(r"(audio|track|untitled|unknown|intro|outro|interlude|skit|\d)*")
_CHRISTMAS = re.compile(
    r"christmas|x-?mas\b|weihnacht|navidad|\bnoël\b|jingle bell|santa claus|silent night|^holiday$",
    re.IGNORECASE | re.MULTILINE,
)
_SPOKEN = re.compile(r"audio ?books?|podcasts?|spoken|\bspeech|hörbuch|hörspiel", re.IGNORECASE)
_SPOKEN_PATH = re.compile(rb"[/\\](?:audio ?books?|podcasts?)[/\\]|\.m4b$", re.IGNORECASE)


def plain_title(title: str) -> str:
    """Without "(2011 Remaster)", "- Live at Leeds" or "feat. Somebody"."""
    return without_guests(_EDITION.sub("", title)) or title


def song_name(artist_lines: str, title: str) -> str | None:
    """The same for every version of a song by one artist; None where the names say too little."""
    artist = first_credit(artist_lines)
    title = _PUNCTUATION.sub("", fold(plain_title(title)))
    if not is_somebody(artist) or _NO_TITLE.fullmatch(title):
        return None
    return f"{artist_key(artist)}\n{title}"


def is_christmas(track: Track) -> bool:
    return bool(_CHRISTMAS.search(f"{track.genre_lines}\n.{track.album}\n.{track.title}"))


def is_spoken(track: Track) -> bool:
    return bool(_SPOKEN.search(track.genre_lines) or _SPOKEN_PATH.search(track.path))
