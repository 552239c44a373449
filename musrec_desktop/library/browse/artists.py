"""Artists, album artists and composers, worked out from the tracks' fields."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from musrec_desktop.arrays import Ints
from musrec_desktop.library.browse.groups import TrackGroup, albums, sort_names
from musrec_desktop.library.namesakes import Credit, by_namesake, credits_in
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.metadata.names import artist_key, composers_in, credited_artists, sort_key


def artists(catalogue: Catalogue) -> list[TrackGroup]:
    """Each credited artist with their tracks, in order of album.

    Artists of one name are told apart by their MusicBrainz ids, and then labelled with an album.
    """
    return catalogue.derived(_artists)


def artist_keys(catalogue: Catalogue) -> set[str]:
    return catalogue.derived(_artist_keys)


def album_artists(catalogue: Catalogue) -> list[TrackGroup]:
    """Each album artist with all the tracks of their albums, guests' tracks included."""
    return catalogue.derived(_album_artists)


def composers(catalogue: Catalogue) -> list[TrackGroup]:
    return catalogue.derived(_composers)


def _artists(catalogue: Catalogue) -> list[TrackGroup]:
    credits: dict[str, list[Credit]] = defaultdict(list)
    fields = "artist_lines", "artist_names", "artist_mbid", "album"
    for (lines, listed, mbid_lines, album), ids in _runs(catalogue, catalogue.order(), fields):
        each = credits_in(lines, listed, mbid_lines, album, ids)
        for key, credit in {artist_key(credit.name): credit for credit in each}.items():
            credits[key].append(credit)
    return _sorted(
        sort_names(catalogue), [group for some in credits.values() for group in _namesakes(some)]
    )


def _artist_keys(catalogue: Catalogue) -> set[str]:
    return {artist_key(group.name) for group in artists(catalogue)}


def _namesakes(credits: list[Credit]) -> Iterator[TrackGroup]:
    """A group for each artist among one name's credits."""
    by_mbid = by_namesake(credits)
    for own in by_mbid.values():
        label = own[0].album if len(by_mbid) > 1 else ""
        name = max((credit.name for credit in own), key=len)  # with its "The", if any has it
        yield TrackGroup(name, label, [track_id for credit in own for track_id in credit.ids])


def _album_artists(catalogue: Catalogue) -> list[TrackGroup]:
    """Among namesakes, an album goes to the one who is credited on most of its tracks."""
    namesakes = defaultdict(list)
    for artist in artists(catalogue):
        namesakes[artist_key(artist.name)].append(artist)
    found: dict[tuple[str, int], TrackGroup] = {}
    listed = catalogue.sort_names("album_artist", "album_artist_names")
    for album in albums(catalogue):
        for name in dict.fromkeys(credited_artists(album.artist, listed.get(album.artist, ""))):
            key, which, label = artist_key(name), 0, ""
            if len(namesakes[key]) > 1:
                shares = [len(set(album.ids).intersection(one.ids)) for one in namesakes[key]]
                which = shares.index(max(shares))
                label = namesakes[key][which].artist
            found.setdefault((key, which), TrackGroup(name, label, [])).ids.extend(album.ids)
    return _sorted(sort_names(catalogue), list(found.values()))


def _composers(catalogue: Catalogue) -> list[TrackGroup]:
    found: dict[str, TrackGroup] = {}
    for (credit,), ids in _runs(catalogue, catalogue.order("composer"), ("composer",)):
        names = composers_in(credit)
        for key, name in {artist_key(name): name for name in names}.items():
            found.setdefault(key, TrackGroup(name, "", [])).ids.extend(ids)
    sorted_as = catalogue.sort_names("composer", "composer_sort")
    return _sorted(sort_names(catalogue) | sorted_as, list(found.values()))


def _runs(
    catalogue: Catalogue, rows: Ints, fields: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], list[int]]]:
    """The values and ids of each run of rows that agree in these fields."""
    changes = [np.diff(catalogue.texts[field].codes[rows], prepend=-1) for field in fields]
    starts = np.flatnonzero(np.any(changes, axis=0))
    values = zip(*(catalogue.values(field, rows[starts]) for field in fields), strict=True)
    ids, bounds = catalogue.values("id", rows), [*starts.tolist(), len(rows)]
    return zip(values, (ids[start:end] for start, end in pairwise(bounds)), strict=True)


def _sorted(sorted_as: dict[str, str], groups: list[TrackGroup]) -> list[TrackGroup]:
    return sorted(groups, key=lambda group: sort_key(sorted_as.get(group.name, group.name)))
