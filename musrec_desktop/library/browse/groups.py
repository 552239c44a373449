"""Albums, worked out from the tracks' fields."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Ints
from musrec_desktop.library.album_order import discs_of, in_playing_order
from musrec_desktop.library.fields import Track
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.sorting import sort_keys
from musrec_desktop.library.tracks import main_artist
from musrec_desktop.metadata.names import artist_key, sort_key
from musrec_desktop.metadata.record import album_folder, without_disc
from musrec_desktop.text import fold

VARIOUS = "Various Artists"
_TRACKS_PER_BATCH = 500

Parts = list[list[Track]]  # an album's tracks, by folder and spelling


class TrackGroup(NamedTuple):
    """The tracks of an album, artist, composer or folder."""

    name: str
    artist: str  # of an album; for an artist, what tells them from a namesake
    ids: list[int]  # in playing order
    year: int = 0  # of an album


def albums(catalogue: Catalogue) -> list[TrackGroup]:
    """Every album, sorted by artist and name."""
    return catalogue.derived(_sorted_albums)


def sort_names(catalogue: Catalogue) -> dict[str, str]:
    """The sort names that the files give for artists and album artists, by name."""
    return catalogue.derived(_sort_names)


def disc_labels(tracks: Sequence[Track]) -> list[str]:
    """A heading for each track of an album, like "Disc 2 · Dusk" or "Side B", or else blank."""
    discs = discs_of(tracks)
    has_several = len(set(discs) - {0}) > 1
    parts = (
        (has_several and disc and f"Disc {disc}", t.side and f"Side {t.side}", t.disc_subtitle)
        for disc, t in zip(discs, tracks, strict=True)
    )
    return [" · ".join(word for word in words if isinstance(word, str) and word) for words in parts]


def album_name_ranks(catalogue: Catalogue) -> Ints:
    """For each row, a number that tracks share if their albums have one name; -1 for no album."""
    return catalogue.derived(_album_name_ranks)


def albums_of(catalogue: Catalogue, rows: Ints) -> list[TrackGroup | None]:
    """The album of each of a few rows, without working out all the others."""
    ranks, order = album_name_ranks(catalogue), catalogue.order()
    namesakes = order[np.isin(ranks[order], ranks[rows][ranks[rows] >= 0], kind="table")]
    found = {
        track_id: album for album in _albums_among(catalogue, namesakes) for track_id in album.ids
    }
    return list(map(found.get, catalogue.ids[rows].tolist()))


def album_batches(catalogue: Catalogue) -> Iterator[list[TrackGroup]]:
    """Yield every album, in cached batches, so that the caller can pause between them."""
    for number in range(len(catalogue.derived(_batches_of_rows))):
        yield catalogue.derived(_albums_in_batch, number)


def _sorted_albums(catalogue: Catalogue) -> list[TrackGroup]:
    found = list(chain.from_iterable(album_batches(catalogue)))
    sorted_as = sort_names(catalogue)
    name_ranks = sort_keys(catalogue, "album")[catalogue.rows_of(one.ids[0] for one in found)]
    places = [
        (sort_key(sorted_as.get(album.artist, album.artist)), name_rank, album.year)
        for album, name_rank in zip(found, name_ranks.tolist(), strict=True)
    ]
    return [found[at] for at in sorted(range(len(found)), key=places.__getitem__)]


def _album_name_ranks(catalogue: Catalogue) -> Ints:
    names = catalogue.texts["album"]
    ranks = names.ranks(lambda album: _album_key(album).encode()).astype(np.int64)
    return np.where(names.equal_to(""), -1, ranks)


def _batches_of_rows(catalogue: Catalogue) -> list[Ints]:
    """The rows that have an album, in batches that never split the tracks of one album name."""
    ranks = album_name_ranks(catalogue)
    rows = catalogue.order()[ranks[catalogue.order()] >= 0]
    rows = rows[np.argsort(ranks[rows], kind="stable")]
    cuts = rows[_TRACKS_PER_BATCH::_TRACKS_PER_BATCH]
    return np.split(rows, np.unique(ranks[rows].searchsorted(ranks[cuts])))


def _album_key(album: str) -> str:
    return fold(without_disc(album))


def _albums_in_batch(catalogue: Catalogue, number: int) -> list[TrackGroup]:
    return _albums_among(catalogue, catalogue.derived(_batches_of_rows)[number])


def _albums_among(catalogue: Catalogue, rows: Ints) -> list[TrackGroup]:
    """The albums in these rows: tracks with one album name that share an artist or a folder."""
    by_spelling: dict[tuple[str, str, bytes], list[Track]] = defaultdict(list)
    for track in catalogue.at(rows):
        folder = track.path.rpartition(os.sep.encode())[0]
        by_spelling[track.album, track.album_artist, folder].append(track)
    # Tracks that lack the album artist take that of the others in their folder.
    owners = {(album, folder): artist_key(owner) for album, owner, folder in by_spelling if owner}
    merged: dict[tuple[str, str | bytes], Parts] = defaultdict(list)
    for (album, album_artist, folder), part in by_spelling.items():
        credited = {artist_key(main_artist(track)) for track in part}
        sole_artist = credited.pop() if len(credited) == 1 else ""
        owner = (
            artist_key(album_artist)
            or owners.get((album, folder))
            or sole_artist
            or album_folder(part[0].path)
        )
        merged[_album_key(album), owner].append(part)
    separated = chain.from_iterable(map(_separate, merged.values()))
    return [_album(parts) for candidate in separated for parts in _by_release(candidate)]


def _sort_names(catalogue: Catalogue) -> dict[str, str]:
    of_artists = catalogue.sort_names("artist_lines", "artist_sort")
    return catalogue.sort_names("album_artist", "album_artist_sort") | of_artists


def _place(track: Track) -> tuple[str, int, str, int]:
    return track.album, track.disc, track.side, track.number


def _by_release(parts: Parts) -> list[Parts]:
    """Split same-named albums in one folder by their MusicBrainz ids or their years.

    A compilation's years differ too, so there must be one for each track that shares a number.
    """
    tracks = [track for part in parts for track in part]
    sharing = max(Counter(_place(track) for track in tracks if track.number).values(), default=0)
    for release in map(attrgetter, ("album_mbid", "release_year")) if sharing > 1 else ():
        releases = list(dict.fromkeys(map(release, tracks)))
        places = {(release(track), _place(track)) for track in tracks}
        if len(releases) == sharing and len(places) == len(tracks):
            return [
                [own for part in parts if (own := [t for t in part if release(t) == one])]
                for one in releases
            ]
    return [parts]


def _separate(parts: Parts) -> list[Parts]:
    """Split same-named albums, which show by repeating track numbers, by folder and artist."""
    tracks = [track for part in parts for track in part]
    if not _repeats_numbers(tracks, [track.disc for track in tracks]):
        return [parts]
    if not _repeats_numbers(tracks, discs_of(tracks)):  # slower, so it is tried second
        return [parts]
    apart: dict[tuple[bytes, str], dict[bytes, list[Track]]] = defaultdict(
        lambda: defaultdict(list)
    )
    various = len(set(map(main_artist, tracks))) > len(tracks) / 3
    for track in tracks:
        owner = "" if track.album_artist or various else main_artist(track)
        apart[album_folder(track.path), owner][os.path.dirname(track.path)].append(track)
    return [list(folders.values()) for folders in apart.values()]


def _repeats_numbers(tracks: list[Track], discs: list[int]) -> bool:
    """Whether a quarter of the numbered tracks have the place of another, on these discs."""
    pairs = zip(tracks, discs, strict=True)
    places = [(one.album, disc, one.side, one.number) for one, disc in pairs if one.number]
    return bool(places) and len(set(places)) <= 0.75 * len(places)


def _album(parts: Parts) -> TrackGroup:
    tracks = in_playing_order([track for part in parts for track in part])
    ids, year = [track.id for track in tracks], max(track.year for track in tracks)
    return TrackGroup(without_disc(tracks[0].album), _album_artist(tracks), ids, year)


def _album_artist(tracks: list[Track]) -> str:
    if stated := max(track.album_artist for track in tracks):
        return stated
    ((name, count),) = Counter(map(main_artist, tracks)).most_common(1)
    return name if count > len(tracks) / 2 else VARIOUS
