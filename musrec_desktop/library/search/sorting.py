"""Sort keys for the catalogue's columns: for each row, a number that sorts as its value does."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Ints
from musrec_desktop.library.album_order import TrackPlace, in_playing_order
from musrec_desktop.library.fields import FIELDS, PLACE_IN_ALBUM
from musrec_desktop.library.search.packed_texts import PackedTexts
from musrec_desktop.metadata.names import sort_key
from musrec_desktop.text import fold_for_search

if TYPE_CHECKING:
    from musrec_desktop.library.search.catalogue import Catalogue

_TITLE_BYTES_SORTED = 48


def sort_keys(catalogue: "Catalogue", field: str) -> NDArray[Any]:
    """The keys for a field of Track, or for PLACE_IN_ALBUM."""
    if field in catalogue.numbers:
        return catalogue.numbers[field]
    special = {"title": _title_ranks, "album": _album_ranks, PLACE_IN_ALBUM: _places_in_albums}
    if field in special:
        return catalogue.derived(special[field])
    sort_field = FIELDS[field].sort_name_in
    sort_names = catalogue.sort_names(field, sort_field) if sort_field else {}
    return catalogue.texts[field].ranks(lambda name: sort_key(sort_names.get(name, name)))


def _title_ranks(catalogue: "Catalogue") -> Ints:
    """By the start of each title or its sort name. Titles are too many to sort in Python."""
    titles, sort_names = catalogue.texts["title"], catalogue.texts["title_sort"]
    keys = titles.natural_keys(_TITLE_BYTES_SORTED).take(titles.codes)
    if (named := ~sort_names.equal_to("")).any():
        folded = PackedTexts.of(sort_names.entries(), fold_for_search)
        keys[named] = folded.natural_keys(_TITLE_BYTES_SORTED).take(sort_names.codes[named])
    return np.unique_inverse(keys).inverse_indices


def _album_ranks(catalogue: "Catalogue") -> Ints:
    """One track's sort name holds for its whole album, but not for another artist's namesake."""
    texts = catalogue.texts
    if not len(named := np.flatnonzero(~texts["album_sort"].equal_to(""))):
        return texts["album"].ranks(sort_key)
    artists = -1 - texts["artist_lines"].codes.astype(np.int64)
    owners = np.where(texts["album_artist"].equal_to(""), artists, texts["album_artist"].codes)
    _, rows, albums, _ = np.unique_all(_pairs(texts["album"].codes, owners))
    rows[albums[named]] = named
    names = zip(texts["album"].take(rows), texts["album_sort"].take(rows), strict=True)
    keys = [sort_key(sort_name or name) + b"\1" + sort_key(name) for name, sort_name in names]
    return np.unique_inverse(np.array(keys, bytes)).inverse_indices.take(albums)


def _places_in_albums(catalogue: "Catalogue") -> Ints:
    """By disc, side and number. Albums with gaps or repeats in those go by `in_playing_order`."""
    discs, numbers = catalogue.numbers["disc"], catalogue.numbers["number"]
    places = discs.astype(np.int64) << 32 | sort_keys(catalogue, "side") << 16 | numbers
    albums = _pairs(sort_keys(catalogue, "album"), sort_keys(catalogue, "album_artist"))
    _, _, albums, sizes = np.unique_all(albums)
    slots = _pairs(albums, np.unique_inverse(places).inverse_indices)
    distinct_slots = np.unique(slots[numbers > 0], return_index=True)[1]
    has_all_numbers = np.bincount(albums[numbers > 0][distinct_slots], None, len(sizes)) == sizes
    with_disc = np.bincount(albums[discs > 0], None, len(sizes))
    is_regular = (sizes == 1) | has_all_numbers & ((with_disc == 0) | (with_disc == sizes))
    rows = np.flatnonzero(~is_regular[albums] & ~catalogue.texts["album"].equal_to(""))
    rows = rows[np.argsort(albums[rows], kind="stable")]
    tracks = list(map(TrackPlace, *(catalogue.values(name, rows) for name in TrackPlace._fields)))
    starts = np.flatnonzero(np.diff(albums[rows], prepend=-1)).tolist()
    ordered = [
        track.id
        for start, end in zip(starts, [*starts[1:], len(rows)], strict=False)
        for track in in_playing_order(tracks[start:end])
    ]
    places[catalogue.rows_of(ordered)] = np.arange(len(ordered))
    return np.asarray(places, np.int64)


def _pairs(first: NDArray[Any], second: NDArray[Any]) -> Ints:
    """One number for each pair of 32-bit numbers."""
    pairs: Ints = (first.astype(np.int64) << 32) + second
    return pairs
