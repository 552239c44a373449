"""Finding the guide's entries for a track, from the names as its file spells them."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.revisions import mark_changed
from musrec_desktop.metadata.names import given_name_first, is_somebody
from musrec_desktop.tags.guide import GuideArtist, find_artist, name_key
from musrec_desktop.tags.guide_vocabulary import sections
from musrec_desktop.tags.normalising import tag_name
from musrec_desktop.text import fold

_PART_OF_CREDIT = 0.9  # the confidence in a name that is only a part of the credit
_FROM_PATH = 0.6  # the confidence in a name that was guessed from the path

_QUALIFIER = re.compile(r"(.+?)\s*[(\[]([^()\[\]]+)[)\]]")
_COUNTRIES = {
    "us": "american", "usa": "american", "uk": "british", "gb": "british", "aus": "australian",
    "can": "canadian", "de": "german", "ger": "german", "fr": "french", "fra": "french",
    "it": "italian", "ita": "italian", "jp": "japanese", "jpn": "japanese", "nl": "dutch",
    "se": "swedish", "swe": "swedish", "nor": "norwegian", "fin": "finnish", "pl": "polish",
    "ru": "russian", "br": "brazilian",
}  # fmt: skip
_BACKING_BAND = re.compile(
    r"(?:the )?(.+?)(?:,? (?:&|and|with|y|et|e|und) (?:the|his|her|su|sus|son|ses|sein\w*) .+"
    r"|(?:'s)? (?:trio|quartet|quintet|sextet|septet|group|(?:big )?band|orchestra|ensemble))",
    re.IGNORECASE,
)
_JOINT = re.compile(r"\s*[,/;]\s*|\s+(?:[&+x\u00d7]|and|with|vs\.?|meets|presents?)\s+", re.I)
_JOINT_KEEPING_COMMAS = re.compile(r"\s*[/;]\s*")  # as in "Nelson, Willie/Jennings, Waylon"
# Folders have these names far more often than the bands do.
_FOLDER_NAMES = {"music", "live", "audio", "albums", "singles", "downloads", "new", "home", "disc"}


class GuideMatch(NamedTuple):
    """The artists of the guide that a track is by."""

    artists: tuple[GuideArtist, ...] = ()  # the main one first
    confidence: float = 0.0  # from 0 to 1: that the names were read rightly, whatever the sound


class Namesake(NamedTuple):
    """The owner's word that an artist of their library is not the guide's artist of that name."""

    entry: str  # the name in the guide
    album: str = ""  # folded; empty for all albums


def match_track(track: Track, namesakes: Container[Namesake] = ()) -> GuideMatch:
    """The entries for a track's artists and, in classical music, first for its composer."""
    names = track.artists or (track.album_artist,)
    match = _match(
        names, track.composer, "classical" in track.genre_lines.lower(), bool(track.guessed)
    )
    return GuideMatch() if namesakes and namesake_of(track, match, namesakes) else match


def namesake_of(track: Track, match: GuideMatch, namesakes: Container[Namesake]) -> Namesake | None:
    """The owner's word, if any, by which this match does not hold for the track."""
    candidates = (
        Namesake(one.name, album) for one in match.artists[:1] for album in ("", fold(track.album))
    )
    return next((one for one in candidates if one in namesakes), None)


@lru_cache(maxsize=50_000)
def same_artist(name: str) -> GuideArtist | None:
    """The entry that this name is only another spelling of, as "Dylan, Bob" or "Nirvana [US]"."""
    if not is_somebody(name):
        return None
    if artist := find_artist(name):
        return artist
    if qualified := _QUALIFIER.fullmatch(name):
        artist = same_artist(qualified[1])
        return artist if artist and _qualifier_fits(qualified[2], artist) else None
    return find_artist(given_name_first(name))


@lru_cache(maxsize=50_000)
def match_credit(credit: str) -> GuideMatch:
    """The entries for one credit, which may name a band's leader or join several artists."""
    if artist := same_artist(credit):
        return GuideMatch((artist,), 1.0)
    led = _BACKING_BAND.fullmatch(credit)
    if led and " " in led[1] and (artist := same_artist(led[1])):
        return GuideMatch((artist,), _PART_OF_CREDIT)
    artists = (
        tuple(_joint_artists(_JOINT_KEEPING_COMMAS.split(credit)))
        or tuple(_joint_artists(_JOINT.split(credit)))
        or _composers(credit)
    )
    return GuideMatch(artists, _PART_OF_CREDIT) if artists else GuideMatch()


def members_of(credit: str) -> list[str]:
    """The names in a credit: the guide's, or else its parts, as in "Kelp & Di". Never empty."""
    return [artist.name for artist in match_credit(credit).artists] or _JOINT.split(credit)


def stored_namesakes(library: Library) -> set[Namesake]:
    return set(map(Namesake._make, library.rows("SELECT entry, album FROM guide_namesakes")))


def set_namesake(
    library: Library, namesake: Namesake, track_ids: Sequence[int], *, is_namesake: bool
) -> None:
    """Store or withdraw the owner's word. These tracks show it at once, others after a refit."""
    with library.writing() as db:
        db.execute("DELETE FROM guide_namesakes WHERE entry = ? AND album = ?", namesake)
        if is_namesake:
            db.execute("INSERT INTO guide_namesakes VALUES (?, ?)", namesake)
        mark_changed(library, track_ids)


@lru_cache(maxsize=50_000)
def _match(names: tuple[str, ...], composer: str, is_classical: bool, guessed: bool) -> GuideMatch:
    if guessed and (name_key(names[0]) in _FOLDER_NAMES or tag_name(names[0]).key in sections()):
        return GuideMatch()
    main, *guests = map(match_credit, names)
    artists, confidence = main
    plays_classical = is_classical or not artists or _is_classical(artists[0])
    if composer and plays_classical and (composers := _composers(composer)):
        artists, confidence = (*composers, *artists), 1.0
    if not artists:
        return GuideMatch()  # a guest alone says too little
    everyone = dict.fromkeys([*artists, *(one for guest in guests for one in guest.artists)])
    return GuideMatch(tuple(everyone), confidence * (_FROM_PATH if guessed else 1))


def _qualifier_fits(qualifier: str, artist: GuideArtist) -> bool:
    """False if it marks a namesake: by another country, or by a number over 1, as Discogs does."""
    word = fold(qualifier)
    if word.isdigit():
        return int(word) == 1
    country = _COUNTRIES.get(word, word)
    return country in artist.tags or sections().get(tag_name(country).key) != "countries"


def _joint_artists(names: list[str]) -> Iterator[GuideArtist]:
    """The known artists of a joint credit, if the first is known.

    Nearly any single word is some band's name, so "Love & Money" is not taken for two bands: such
    a name counts only beside a longer one that is known, or beside a similar artist.
    """
    found = list(map(same_artist, names))
    has_long_name = any(one and " " in name for one, name in zip(found, names, strict=True))
    if len(names) > 1 and found[0] and (has_long_name or _list_each_other(found)):
        yield from filter(None, found)


def _list_each_other(artists: list[GuideArtist | None]) -> bool:
    names = {artist.name for artist in artists if artist}
    return all(artists) and any(artist and names.intersection(artist.similar) for artist in artists)


def _composers(credit: str) -> tuple[GuideArtist, ...]:
    """The classical composer that a credit names first, even as "L. v. Beethoven", or nothing."""
    name = re.split(r"\s*[;/(]", credit)[0]
    words = given_name_first(name).replace(".", " ").split()
    artist = same_artist(name)
    if not artist and words and (by_surname := find_artist(words[-1])):
        is_surname = name_key(by_surname.name) != name_key(words[-1])
        artist = (
            by_surname if is_surname and fold(by_surname.name)[0] == fold(words[0])[:1] else None
        )
    return (artist,) if artist and _is_classical(artist) else ()


def _is_classical(artist: GuideArtist) -> bool:
    return "classical" in artist.tags[:3]
