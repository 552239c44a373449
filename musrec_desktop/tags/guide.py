"""The artist guide: model-labelled tags and similar artists, from the files in resources/guide/."""

import re
import zlib
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from musrec_desktop.bundled import RESOURCES
from musrec_desktop.text import fold_uncached

GUIDE = "guide"  # the source of its tags
_SEPARATOR = "; "
_PUNCTUATION = re.compile(r"[ -/:-@\[-`{-~]+")


class GuideArtist(NamedTuple):
    name: str
    tags: tuple[str, ...]  # strongest first
    similar: tuple[str, ...]  # the names of other artists of the guide, closest first


@lru_cache(maxsize=50_000)
def find_artist(name: str) -> GuideArtist | None:
    """The entry with this name or spelling, whatever its case, accents and punctuation."""
    line = _lines_by_key().get(name_key(name))
    return _parse(line) if line else None


def all_artists() -> list[GuideArtist]:
    return list(map(_parse, _lines()))


def listed_by(artist: GuideArtist) -> list[str]:
    """The names of the entries that list this artist as similar."""
    return _listed_by().get(artist.name, [])


def name_key(name: str) -> str:
    """The form in which names are looked up. One of nothing but punctuation keeps it."""
    folded = fold_uncached(name).removeprefix("the ").replace("&", "and")
    return _PUNCTUATION.sub("", folded) or folded


@cache
def guide_version() -> str:
    """A checksum that changes with any entry."""
    return f"{zlib.crc32(b''.join(path.read_bytes() for path in _files())):08x}"


def _parse(line: str) -> GuideArtist:
    name, _, tags, similar = line.split("\t")
    return GuideArtist(name, _split(tags), _split(similar))


def _split(listed: str) -> tuple[str, ...]:
    return tuple(listed.split(_SEPARATOR)) if listed else ()


@cache
def _lines_by_key() -> dict[str, str]:
    """Each entry's line, still unparsed. A name outranks another entry's spelling."""
    by_name, by_spelling = {}, {}
    for line in _lines():
        name, spellings, _ = line.split("\t", 2)
        by_name[name_key(name)] = line
        for spelling in _split(spellings):
            by_spelling[name_key(spelling)] = line
    return by_spelling | by_name


@cache
def _listed_by() -> dict[str, list[str]]:
    listers: dict[str, list[str]] = {}
    for line in _lines():
        for other in _split(line.rpartition("\t")[2]):
            listers.setdefault(other, []).append(line.partition("\t")[0])
    return listers


@cache
def _lines() -> list[str]:
    """Every file's lines but its header."""
    return [line for path in _files() for line in path.read_text("utf-8").splitlines()[1:]]


def _files() -> list[Path]:
    return sorted((RESOURCES / "guide").glob("*.tsv"))
