"""Telling apart artists who share a name, by the ids in their tracks' `artist_mbid`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.metadata.names import artist_key, credited_artists

OWNERS_ID = "owner:"  # starts the id of an artist whom the owner split off
NO_ID = "-"  # holds an artist's place among the ids of a joint credit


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
    return found


def mark_namesakes(library: Library) -> None:
    """Bring each track's `namesake` up to date, which tags and mixes go by."""
    fields = "artist_lines, artist_names, artist_mbid"
    mbids = defaultdict(set)
    for lines, listed, mbid_lines in library.rows(
        f"SELECT DISTINCT {fields} FROM tracks WHERE artist_mbid != ''"
    ):
        for credit in credits_in(lines, listed, mbid_lines, "", []):
            mbids[artist_key(credit.name)].add(credit.mbid)
    shared = {key for key, own in mbids.items() if len(own - {""}) > 1 or OWNERS_ID in "".join(own)}
    credits, main_keys = defaultdict(list), dict[int, str]()
    query = f"SELECT {fields}, album, group_concat(id) FROM tracks GROUP BY {fields}, album"
    for lines, listed, mbid_lines, album, joined_ids in library.rows(query) if shared else ():
        ids = list(map(int, joined_ids.split(",")))
        for place, credit in enumerate(credits_in(lines, listed, mbid_lines, album, ids)):
            if (key := artist_key(credit.name)) in shared:
                credits[key].append(credit)
                main_keys |= {} if place else dict.fromkeys(credit.ids, key)
    wanted = {
        track_id: mbid
        for key, named in credits.items()
        for mbid, own in by_namesake(named).items()
        for credit in own
        for track_id in credit.ids
        if mbid and main_keys.get(track_id) == key
    }
    stored = dict(library.rows("SELECT id, namesake FROM tracks WHERE namesake != ''"))
    if changed := (dict.fromkeys(stored, "") | wanted).items() - stored.items():
        with library.writing() as db:
            db.conn.executemany("UPDATE tracks SET namesake = ?2 WHERE id = ?1", changed)
