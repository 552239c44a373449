"""Exporting tags. Importing an export changes nothing that the library knows."""

import os
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path

import numpy as np

from musrec_desktop.arrays import joined_rows
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.tracks import tracks_by_id
from musrec_desktop.metadata.csv_rows import CELLS_REMEMBERED
from musrec_desktop.runtime.garbage import collection_paused
from musrec_desktop.runtime.workers import WorkerPool
from musrec_desktop.tags.claims import Origin
from musrec_desktop.tags.csv_format import EVERY_TRACK, ONE_TRACK, ROW_END, csv_cells, write_tag_csv
from musrec_desktop.tags.merging import FILE, FULL_WEIGHT, OWNER, TRACKS_AT_A_TIME, TagMerger
from musrec_desktop.tags.user_labels import hidden_names, labels_by_track
from musrec_desktop.text import one_line

_BATCHES_WITHOUT_WORKERS = 6  # which take half a second to start


def export_tags(library: Library, path: Path, cores: int = 1) -> None:
    """Write every track's known tags. Importing inferred ones would make them facts."""
    ids = [track_id for (track_id,) in library.rows("SELECT id FROM tracks ORDER BY id")]
    batches = [ids[at : at + TRACKS_AT_A_TIME] for at in range(0, len(ids), TRACKS_AT_A_TIME)]
    rows_of = partial(_known_rows, library)
    with WorkerPool(cores) as pool:
        known: Iterable[bytes] = map(rows_of, batches)
        if cores > 1 and len(batches) > _BATCHES_WITHOUT_WORKERS:
            known = (outcome.result() for _, outcome in pool.each(rows_of, batches))
        write_tag_csv(path, chain(map(str.encode, _owner_rows(library)), known))


def path_cell(track: Track) -> str:
    """A track's path, as a file URI if it would not survive as text."""
    path, address = os.fsdecode(track.path), os.fsdecode(track.address)
    return address if path == one_line(path) else track.uri + address.removeprefix(path)


def _owner_rows(library: Library) -> Iterator[str]:
    labels = labels_by_track(library)
    for track in tracks_by_id(library, sorted(labels)):
        names, place = (track.artist, track.title), (ONE_TRACK, "", track.album, path_cell(track))
        for name, accepted in labels[track.id].values():
            yield csv_cells(*names, name, FULL_WEIGHT * accepted, OWNER, *place) + ROW_END
    for name in hidden_names(library):
        yield csv_cells("", "", name, 0, OWNER, EVERY_TRACK, "", "", "") + ROW_END


@collection_paused()
def _known_rows(library: Library, track_ids: list[int]) -> bytes:
    """The CSV rows of these tracks' known tags, except the owner's."""
    tracks = tracks_by_id(library, track_ids)
    known = TagMerger(library).known_of_all(tracks)
    kept = np.array([origin.source != OWNER for origin in known.origins], bool)[known.origin]
    weights, weight = np.unique_inverse(known.weight[kept])
    places = [
        _place(origin, tracks[row].artist, tracks[row].album)
        for row, origin in zip(known.rows.tolist(), known.origins, strict=True)
    ]
    columns = [
        ([csv_cells(one.artist, one.title, "") for one in tracks], known.rows[known.origin[kept]]),
        ([csv_cells(tag.name, "") for tag in known.names], known.name[kept]),
        ([csv_cells(one, "") for one in weights.tolist()], weight),
        (places, known.origin[kept]),
    ]
    encoded = ((list(map(str.encode, texts)), at) for texts, at in columns)
    return b"".join(joined_rows(*encoded, end=ROW_END.encode()))


@lru_cache(CELLS_REMEMBERED)
def _place(origin: Origin, artist: str, album: str) -> str:
    """A row's cells from `source` on."""
    source, scope, credit = origin
    if source == FILE:
        return csv_cells(FILE, ONE_TRACK, "", "", "")
    credit, album = "" if credit == artist else credit, album if scope == "album" else ""
    return csv_cells(source, scope, credit, album, "")
