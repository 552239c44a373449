"""What a smart playlist holds at this moment, and changing its rules."""

from datetime import date

import numpy as np

from musrec_desktop.arrays import Ints, id_array
from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import FIELDS
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.intervals import DAY
from musrec_desktop.library.undo import Done, Edit
from musrec_desktop.mixes.describe.mixing import described_mix
from musrec_desktop.mixes.describe.parser import parse_description
from musrec_desktop.mixes.playing_time import filled_in_order
from musrec_desktop.mixes.recommender import Recommender, RecommendOptions
from musrec_desktop.mixes.search import Search
from musrec_desktop.playlists.smart import (
    SmartPlaylist,
    delete_smart_playlist,
    store_smart_playlist,
)
from musrec_desktop.text import one_line

ORDERS = {
    "artist": "Artist and album",
    "title": "Title",
    "random": "Random, anew each day",
    "-added": "Latest added first",
    "-plays": "Most played first",
    "plays": "Least played first",
    "-rating": "Highest rated first",
    "-last_played": "Latest played first",
    "last_played": "Longest unplayed first",
    "year": "Oldest first",
    "-year": "Newest first",
    "energy": "Calmest first",
    "-energy": "Most energetic first",
    "bpm": "Slowest first",
    "-bpm": "Fastest first",
}
_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)


def smart_track_ids(
    playlist: SmartPlaylist, search: Search, recommender: Recommender | None
) -> Ints:
    """The playlist's tracks. A random order is seeded by the date."""
    catalogue, seed = search.catalogue, date.today().toordinal() + (playlist.id << 20)
    if playlist.description:
        ids = _described(playlist, recommender, seed) if recommender else id_array()
        return catalogue.ids[_sorted(catalogue, catalogue.rows_of(ids), playlist.sort, seed)]
    rows = catalogue.order()[search(playlist.query)[catalogue.order()]]
    rows = _sorted(catalogue, rows, playlist.sort, seed)[: playlist.most_tracks or None]
    if playlist.most_minutes:
        durations = catalogue.numbers["duration"][rows]
        rows = rows[filled_in_order(durations, 60 * playlist.most_minutes)]
    return catalogue.ids[rows]


def save(playlist: SmartPlaylist) -> Edit[SmartPlaylist]:
    def edit(library: Library) -> Done[SmartPlaylist]:
        with library.writing():
            before = delete_smart_playlist(library, playlist.id)
            named = playlist._replace(name=one_line(playlist.name) or "Smart playlist")
            saved = store_smart_playlist(library, named)
        return Done(saved, save(before) if before else delete(saved.id))

    return edit


def delete(playlist_id: int) -> Edit[None]:
    def edit(library: Library) -> Done[None]:
        if not (before := delete_smart_playlist(library, playlist_id)):
            raise UserError("That playlist has been deleted")
        return Done(None, save(before))

    return edit


def _described(playlist: SmartPlaylist, recommender: Recommender, seed: int) -> Ints:
    description = parse_description(recommender, playlist.description)
    if not description.criteria:
        raise UserError(description.why_empty)
    options = RecommendOptions(
        length=playlist.most_tracks, minutes=playlist.most_minutes, only=playlist.query, seed=seed
    )
    return described_mix(recommender, description, options).ids


def _sorted(catalogue: Catalogue, rows: Ints, sort: str, seed: int) -> Ints:
    """The rows in a playlist's order. Equal ones keep theirs, so that albums stay in order."""
    key = sort.removeprefix("-")
    if not key:
        return rows
    if key == "random":  # by a hash of each id, so that one track's coming moves no other
        hashes = (catalogue.ids[rows] + (seed << 24)).astype(np.uint64) * _SCRAMBLER
        return rows[np.argsort((hashes ^ hashes >> np.uint64(31)) * _SCRAMBLER)]
    if key not in FIELDS or not FIELDS[key].dtype:
        return catalogue.order(key)[np.isin(catalogue.order(key), rows, kind="table")]
    values = catalogue.numbers[key][rows]
    values = values // DAY if key == "added" else values
    return rows[np.argsort(values if key == sort else -values, kind="stable")]
