"""Telling apart artists who share a name, by their tracks' `artist_mbid` or by a "The"."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.metadata.names import artist_key, credited_artists, has_article
from musrec_desktop.text import fold

OWNERS_ID = "owner:"  # starts the id of an artist whom the owner split off
NO_ID = "-"  # holds an artist's place among the ids of a joint credit
_SPELT_ID = "spelt:"  # starts the id of an artist whom only a "The" tells apart
# A setting: for each folded name that several artists have, the id of the one with most tracks.
_SHARED_NAMES = "shared artist names"


class Credit(NamedTuple):
    """Some tracks of one album that credit an artist."""

    name: str
    mbid: str
    album: str
    ids: list[int]


def credits_in(
    lines: str, listed: str, mbid_lines: str, album: str, ids: list[int]
) -> list[Credit]:
    """A credit for each artist that these fields name, the main one first."""
    names, mbids = credited_artists(lines, listed), mbid_lines.split()
    mbids = mbids if len(mbids) == len(names) else [""] * len(names)
    return [
        Credit(name, "" if mbid == NO_ID else mbid, album, ids)
        for name, mbid in zip(names, mbids, strict=True)
    ]


def by_namesake(credits: Sequence[Credit]) -> dict[str, list[Credit]]:
    """One name's credits by artist. The key is its id, or "" for the one with most tracks.

    A credit without an id goes with its album, or else with that one.
    """
    sizes = Counter[str]()
    for credit in credits:
        if credit.mbid and not credit.mbid.startswith(OWNERS_ID):
            sizes[credit.mbid] += len(credit.ids)
    largest = min(sizes, key=lambda mbid: (-sizes[mbid], mbid), default="")
    mbid_by_album = {one.album: one.mbid for one in credits if one.mbid in sizes and one.album}
    found = defaultdict(list)
    for credit in credits:
        mbid = credit.mbid or mbid_by_album.get(credit.album, "")
        found["" if mbid == largest else mbid].append(credit)
    if _differ_by_article({one.name for one in found.get("", ())}):
        with_article = [one for one in found[""] if has_article(one.name)]
        without = [one for one in found[""] if not has_article(one.name)]
        smaller, found[""] = sorted([without, with_article], key=_track_count)
        found[_SPELT_ID + fold(smaller[0].name)] = smaller
    return found


def shared_names(library: Library) -> Collection[str]:
    """The folded names that several of the library's artists have."""
    names: dict[str, str] = library.setting(_SHARED_NAMES, {})
    return names.keys()


def mark_namesakes(library: Library, on_new_bearers: Callable[[set[str]], object]) -> None:
    """Bring each track's `namesake` up to date, which tags and mixes go by.

    `on_new_bearers` gets, in the same transaction, the folded names that have become shared, have
    ceased to be, or have another largest artist.
    """
    credits, main_keys = _credits_of_doubtful_names(library)
    wanted, shared = dict[int, str](), dict[str, str]()
    for key, named in credits.items():
        artists = by_namesake(named)
        for mbid, own in artists.items():
            ids = (one for credit in own for one in credit.ids if main_keys.get(one) == key)
            wanted |= dict.fromkeys(ids, mbid) if mbid else {}
        largest = max((credit.mbid for credit in artists.get("", ())), default="")
        bearers = Counter(name for own in artists.values() for name in {fold(c.name) for c in own})
        shared |= {name: largest for name, count in bearers.items() if count > 1}
    stored = dict(library.rows("SELECT id, namesake FROM tracks WHERE namesake != ''"))
    changed = (dict.fromkeys(stored, "") | wanted).items() - stored.items()
    names = {name for name, _ in shared.items() ^ library.setting(_SHARED_NAMES, {}).items()}
    if changed or names:
        with library.writing() as db:
            db.conn.executemany("UPDATE tracks SET namesake = ?2 WHERE id = ?1", changed)
            library.set_setting(_SHARED_NAMES, shared)
            on_new_bearers(names)


def _credits_of_doubtful_names(library: Library) -> tuple[dict[str, list[Credit]], dict[int, str]]:
    """The credits of each `artist_key` that may be shared, and their tracks' main keys."""
    fields = "artist_lines, artist_names, artist_mbid"
    mbids, names = defaultdict(set), defaultdict(set)
    for lines, listed, mbid_lines in library.rows(f"SELECT DISTINCT {fields} FROM tracks"):
        for credit in credits_in(lines, listed, mbid_lines, "", []):
            mbids[key := artist_key(credit.name)].add(credit.mbid)
            names[key].add(credit.name)
    doubtful = {
        key
        for key, own in mbids.items()
        if len(own - {""}) > 1 or OWNERS_ID in "".join(own) or _differ_by_article(names[key])
    }
    credits, main_keys = defaultdict(list), dict[int, str]()
    query = f"SELECT {fields}, album, group_concat(id) FROM tracks GROUP BY {fields}, album"
    for lines, listed, mbid_lines, album, joined_ids in library.rows(query) if doubtful else ():
        ids = list(map(int, joined_ids.split(",")))
        for place, credit in enumerate(credits_in(lines, listed, mbid_lines, album, ids)):
            if (key := artist_key(credit.name)) in doubtful:
                credits[key].append(credit)
                main_keys |= {} if place else dict.fromkeys(credit.ids, key)
    return credits, main_keys


def _differ_by_article(names: Collection[str]) -> bool:
    """Whether these are one word with and without "The", as the bands Sorrow and The Sorrow are."""
    return len(names) > 1 and len({has_article(n) for n in names if " " not in artist_key(n)}) > 1


def _track_count(credits: Sequence[Credit]) -> int:
    return sum(len(credit.ids) for credit in credits)
