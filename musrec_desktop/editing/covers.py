"""Covers that the owner chooses or fetches. The library holds them, ahead of the files' own."""

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.library.browse.groups import TrackGroup, albums_of
from musrec_desktop.library.database import IN_IDS, Library
from musrec_desktop.library.file_formats import file_formats
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.metadata.covers import MAX_COVER_MEGABYTES, cover_files

_MAX_STORED_PIXELS = 1200  # on the longer side


class CoverChange(NamedTuple):
    track_ids: Sequence[int]
    image: bytes | None  # None to show the files' own again


def set_covers(library: Library, changes: Sequence[CoverChange]) -> Sequence[CoverChange]:
    """Give tracks their covers. Returns the changes that undo this."""
    undoing = []
    with library.writing() as db:
        for track_ids, image in changes:
            ids, earlier = json.dumps(list(track_ids)), defaultdict(list)
            for one, cover_id in db.execute(
                f"SELECT id, cover_id FROM tracks WHERE id {IN_IDS}", [ids]
            ):
                earlier[cover_id].append(one)
            undoing += [
                CoverChange(own, library.value("SELECT image FROM covers WHERE id = ?", [cover_id]))
                for cover_id, own in earlier.items()
            ]
            added = db.execute("INSERT INTO covers VALUES (NULL, ?)", [image]) if image else None
            db.execute(
                f"UPDATE tracks SET cover_id = ? WHERE id {IN_IDS}",
                [added and added.lastrowid, ids],
            )
        db.execute(
            "DELETE FROM covers WHERE NOT EXISTS (SELECT 1 FROM tracks WHERE cover_id = covers.id)"
        )
    return undoing[::-1]


def with_cover_sources(library: Library, track_ids: Sequence[int]) -> list[int]:
    """These tracks, and the missing or hidden ones whose chosen covers they would show."""
    rows = library.rows(
        "SELECT source.id FROM stand_ins JOIN tracks AS own ON own.id = stand_in_id "
        "JOIN tracks AS source ON source.id = track_id AND source.album = own.album "
        f"WHERE stand_in_id {IN_IDS}",
        [json.dumps(list(track_ids))],
    )
    return [*track_ids, *(one for (one,) in rows)]


def as_cover(picture: bytes) -> bytes:
    """A picture as the library stores it. Raises UserError if it is none, or is too large."""
    from musrec_desktop.metadata.ffmpeg import as_jpeg  # the window starts without PyAV

    if len(picture) > MAX_COVER_MEGABYTES * 1e6:
        raise UserError(f"That picture is over the limit of {MAX_COVER_MEGABYTES} MB")
    if not (jpeg := as_jpeg(picture, _MAX_STORED_PIXELS)):
        raise UserError("That is not a picture that can be read; try JPEG, PNG or WebP")
    return jpeg


def read_cover_file(path: os.PathLike[str]) -> bytes:
    """As `as_cover`, from a file."""
    with open(path, "rb") as file:
        return as_cover(file.read(int(MAX_COVER_MEGABYTES * 1e6) + 1))


def with_their_albums(catalogue: Catalogue, track_ids: Sequence[int]) -> list[list[int]]:
    """The ids of each album that these tracks are on. A track that is on none stands alone."""
    rows = catalogue.rows_of(track_ids)
    pairs = zip(catalogue.ids[rows].tolist(), albums_of(catalogue, rows), strict=True)
    return list(
        {ids[0]: ids for one, album in pairs for ids in [album.ids if album else [one]]}.values()
    )


def without_cover(
    library: Library, catalogue: Catalogue, albums: Sequence[TrackGroup]
) -> list[TrackGroup]:
    """Those albums whose first track has no cover. It opens a file only if none lies beside it."""
    firsts = catalogue.select(album.ids[0] for album in albums)
    bare = {
        track.id: album
        for track, album in zip(firsts, albums, strict=True)
        if track.available and not track.cover_id and not cover_files(track.path, track.album)
    }
    formats = file_formats(library, bare)
    return [
        album for one, album in bare.items() if not (one in formats and formats[one].has_picture)
    ]
