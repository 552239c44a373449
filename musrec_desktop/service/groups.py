"""Albums and artists, worked out from the tracks' fields."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Ints
from musrec_desktop.library.fields import Track
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.tracks import main_artist
from musrec_desktop.metadata.names import credited_artists, sort_key
from musrec_desktop.metadata.record import album_folder, without_disc
from musrec_desktop.text import fold

VARIOUS = "Various Artists"
_BATCH = 500  # tracks


class Group(NamedTuple):
    name: str
    artist: str  # of an album
    ids: list[int]  # in playing order


def albums(catalogue: Catalogue) -> list[Group]:
    """By artist and name."""
    return catalogue.derived(_sorted_albums)


def artists(catalogue: Catalogue) -> list[Group]:
    """A track is under each artist that it credits, in order of album."""
    return catalogue.derived(_artists)


def album_batches(catalogue: Catalogue) -> Iterator[list[Group]]:
    """A few albums at a time, each batch remembered."""
    for number in range(len(catalogue.derived(_batches_of_rows))):
        yield catalogue.derived(_albums_in_batch, number)


def _sorted_albums(catalogue: Catalogue) -> list[Group]:
    found = chain.from_iterable(album_batches(catalogue))
    return sorted(found, key=lambda album: (sort_key(album.artist), sort_key(album.name)))


def _batches_of_rows(catalogue: Catalogue) -> list[Ints]:
    """Tracks with one album name are in one batch."""
    ranks = catalogue.texts["album"].ranks(lambda album: _album_key(album).encode())
    rows = catalogue.order()[~catalogue.texts["album"].equal_to("")[catalogue.order()]]
    rows = rows[np.argsort(ranks[rows], kind="stable")]
    return np.split(rows, np.unique(ranks[rows].searchsorted(ranks[rows[_BATCH::_BATCH]])))


def _album_key(album: str) -> str:
    return fold(without_disc(album))


def _albums_in_batch(catalogue: Catalogue, number: int) -> list[Group]:
    """Tracks with one album name belong together if they share an artist or a folder."""
    by_spelling: dict[tuple[str, str, bytes], list[Track]] = defaultdict(list)
    for track in catalogue.at(catalogue.derived(_batches_of_rows)[number]):
        folder = track.path.rpartition(os.sep.encode())[0]
        by_spelling[track.album, track.album_artist, folder].append(track)
    # Tracks that lack the album artist take that of the others in their folder.
    owners = {(album, folder): fold(owner) for album, owner, folder in by_spelling if owner}
    merged: dict[tuple[str, str | bytes], list[list[Track]]] = defaultdict(list)
    for (album, album_artist, folder), part in by_spelling.items():
        credited = {fold(main_artist(track)) for track in part}
        sole_artist = credited.pop() if len(credited) == 1 else ""
        owner = (
            fold(album_artist)
            or owners.get((album, folder))
            or sole_artist
            or album_folder(part[0].path)
        )
        merged[_album_key(album), owner].append(part)
    return [_album(parts) for candidate in merged.values() for parts in _separate(candidate)]


def _artists(catalogue: Catalogue) -> list[Group]:
    rows, column = catalogue.order(), catalogue.texts["artist_lines"]
    starts = np.flatnonzero(np.diff(column.codes[rows], prepend=-1))
    runs = np.split(catalogue.ids[rows], starts)[1:]
    found: dict[str, Group] = {}
    for lines, ids in zip(column.take(rows[starts]), runs, strict=True):
        for key, name in {fold(name): name for name in credited_artists(lines)}.items():
            found.setdefault(key, Group(name, "", [])).ids.extend(ids.tolist())
    return sorted(found.values(), key=lambda artist: sort_key(artist.name))


def _separate(parts: list[list[Track]]) -> list[list[list[Track]]]:
    """Two albums of one name show by using the same track numbers twice."""
    tracks = [track for part in parts for track in part]
    places = [(track.album, track.disc, track.number) for track in tracks if track.number]
    if len(set(places)) > 0.75 * len(places) or not places:
        return [parts]
    apart: dict[tuple[bytes, str], dict[bytes, list[Track]]] = defaultdict(
        lambda: defaultdict(list)
    )
    various = len(set(map(main_artist, tracks))) > len(tracks) / 3
    for track in tracks:
        owner = "" if track.album_artist or various else main_artist(track)
        apart[album_folder(track.path), owner][os.path.dirname(track.path)].append(track)
    return [list(folders.values()) for folders in apart.values()]


def _album(parts: list[list[Track]]) -> Group:
    parts = sorted(parts, key=lambda part: (part[0].album, part[0].path))
    tracks = [track for part in parts for track in part]
    numbered = [(track.disc, track.number) for track in tracks if track.number]
    if len(set(numbered)) == len(numbered):
        tracks.sort(key=_running_order)
    else:  # the discs are told apart only by their folders or names
        tracks = [track for part in parts for track in sorted(part, key=_running_order)]
    return Group(
        without_disc(tracks[0].album), _album_artist(tracks), [track.id for track in tracks]
    )


def _running_order(track: Track) -> tuple[bool, int, int, bytes]:
    return not track.number, track.disc, track.number, track.path


def _album_artist(tracks: list[Track]) -> str:
    if stated := max(track.album_artist for track in tracks):
        return stated
    ((name, count),) = Counter(map(main_artist, tracks)).most_common(1)
    return name if count > len(tracks) / 2 else VARIOUS
