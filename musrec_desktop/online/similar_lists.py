"""The services' lists of similar artists and similar songs."""

import json
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.metadata.names import artist_key, song_name

# Weights from 1 to 100. An artist goes by name, and a song by artist, a newline and title.
Entries = Mapping[str, int]


class SimilarList(NamedTuple):
    subject: str  # an `artist_key`, or a `song_name`, which has a newline
    entries: Entries


def store_similar(library: Library, artist: str, title: str, source: str, entries: Entries) -> None:
    """Store a song's list, or with no title an artist's. An unchanged one is not written."""
    if subject := song_name(artist, title) if title else artist_key(artist):
        packed = json.dumps(entries, ensure_ascii=False, separators=(",", ":"))
        with library.writing() as db:
            db.execute(
                "INSERT INTO similar_lists VALUES (?1, ?2, ?3) "
                "ON CONFLICT DO UPDATE SET entries = ?3 WHERE entries != ?3",
                [subject, source, packed],
            )


def all_similar_lists(library: Library) -> Iterator[SimilarList]:
    for subject, entries in library.rows("SELECT subject, entries FROM similar_lists"):
        yield SimilarList(subject, json.loads(entries))


def similar_artists(library: Library, artist: str) -> dict[str, Entries]:
    """Each source's list of the artists like this one."""
    query = "SELECT source, entries FROM similar_lists WHERE subject = ?"
    return {source: json.loads(text) for source, text in library.rows(query, [artist_key(artist)])}
