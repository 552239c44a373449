"""The artist guide: model-labelled tags and similar artists, from the files in resources/guide/."""

import string
import sys
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from musrec_desktop.bundled import RESOURCES
from musrec_desktop.text import fold_uncached

GUIDE = "guide"  # the source of its tags
MOST_POPULAR = 5
_SEPARATOR = "; "
_PUNCTUATION = f" {string.punctuation}".encode()
_NAMES_PER_FOLD = 500  # folding holds the GIL, which the window waits for


class GuideArtist(NamedTuple):
    name: str
    tags: tuple[str, ...]  # strongest first
    similar: tuple[str, ...]  # the names of other artists of the guide, closest first
    popularity: int = 0  # from 0, little known, to MOST_POPULAR, known to nearly every listener


@lru_cache(maxsize=50_000)
def find_artist(name: str) -> GuideArtist | None:
    """The entry with this name or spelling, whatever its case, accents and punctuation."""
    if not (line := _lines_by_key().get(name_key(name))):
        return None
    own_name, tags, similar, popularity = _parse(line)
    # Thousands of cached entries repeat the same few tags.
    return GuideArtist(own_name, tuple(map(sys.intern, tags)), similar, popularity)


def tags_of(names: Sequence[str]) -> list[tuple[str, ...]]:
    """The tags of the entry with each name, or none. For many, it is quicker than `find_artist`."""
    lines = map(_lines_by_key().get, _name_keys(names))
    return [_split(line.split("\t")[2]) if line else () for line in lines]


def all_artists() -> Iterator[GuideArtist]:
    return map(_parse, _lines())


def listed_by(artist: GuideArtist) -> list[str]:
    """The names of the entries that list this artist as similar."""
    return _listed_by().get(artist.name, [])


def name_key(name: str) -> str:
    """The form in which names are looked up. One of nothing but punctuation keeps it."""
    return _key_of_folded(fold_uncached(name))


def _name_keys(names: Sequence[str]) -> list[str]:
    """The `name_key` of each of many names, which are quicker to fold together."""
    runs = (names[at : at + _NAMES_PER_FOLD] for at in range(0, len(names), _NAMES_PER_FOLD))
    return [
        _key_of_folded(name) for run in runs for name in fold_uncached("\0".join(run)).split("\0")
    ]


def _key_of_folded(folded: str) -> str:
    folded = folded.removeprefix("the ").replace("&", "and")
    letters = folded.encode(errors="surrogatepass").translate(None, _PUNCTUATION)
    return letters.decode(errors="surrogatepass") or folded


@cache
def guide_version() -> str:
    """A checksum that changes with any entry."""
    return f"{zlib.crc32(b''.join(path.read_bytes() for path in _files())):08x}"


def _parse(line: str) -> GuideArtist:
    name, _, tags, popularity, similar = line.split("\t")
    return GuideArtist(name, _split(tags), _split(similar), int(popularity))


def _split(listed: str) -> tuple[str, ...]:
    return tuple(listed.split(_SEPARATOR)) if listed else ()


@cache
def _lines_by_key() -> dict[str, str]:
    """Each entry's line, still unparsed. A name outranks another entry's spelling."""
    names, spellings, spelt_lines = [], list[str](), list[str]()
    for line in _lines():
        name, others, _ = line.split("\t", 2)
        names.append(name)
        if others:
            spellings += (own := others.split(_SEPARATOR))
            spelt_lines += [line] * len(own)
    return dict(zip(_name_keys(spellings + names), spelt_lines + _lines(), strict=True))


@cache
def _listed_by() -> dict[str, list[str]]:
    listers = defaultdict(list)
    for line in _lines():
        if similar := line.rpartition("\t")[2]:
            name = line.partition("\t")[0]
            for other in similar.split(_SEPARATOR):
                listers[other].append(name)
    return dict(listers)


@cache
def _lines() -> list[str]:
    """Every file's lines but its header."""
    return [line for path in _files() for line in path.read_text("utf-8").splitlines()[1:]]


def _files() -> list[Path]:
    return sorted((RESOURCES / "guide").glob("*.tsv"))
