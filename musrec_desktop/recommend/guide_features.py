"""The artist guide's entries for some tracks, as arrays."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import scipy

from musrec_desktop.arrays import Ints, Sparse, factorised, id_array
from musrec_desktop.recommend import parameters
from musrec_desktop.recommend.features import GuideEntries
from musrec_desktop.recommend.linear_algebra import unit_sparse
from musrec_desktop.tags.guide import GuideArtist, find_artist, listed_by
from musrec_desktop.tags.guide_vocabulary import broad_genres, is_broad_genre
from musrec_desktop.tags.normalising import tag_name

Credit = tuple[GuideArtist, ...]  # a track's artists, the main one first


def guide_entries(
    credits: Sequence[Credit], vocabulary: dict[str, str]
) -> tuple[GuideEntries, Ints]:
    """An entry for each different credit, and each credit's row. New tags join `vocabulary`."""
    entries, rows = factorised([(), *credits])
    column_of = {key: column for column, key in enumerate(vocabulary)}

    @cache
    def column(tag: str) -> int:
        key, name = tag_name(tag)
        vocabulary.setdefault(key, name)
        return column_of.setdefault(key, len(column_of))

    related = [{name for artist in credit for name in _related(artist)} for credit in entries]
    others = sorted(set().union(*related))
    other_credits = [(artist,) if (artist := find_artist(name)) else () for name in others]
    listed = list(map(_listed_tags, [*entries, *other_credits]))
    chances = [*listed, *map(_with_broad_genres, listed[: len(entries)])]
    columns = [[column(tag) for tag in tags] for tags in chances]
    matrix = _matrix(columns, len(vocabulary), (w for tags in chances for w in tags.values()))
    unit_tags = unit_sparse(matrix[: len(listed)].sqrt())

    place = {name: at for at, name in enumerate(others)}
    relating = _matrix([[place[name] for name in sorted(names)] for names in related], len(others))
    own_names = [[artist.name for artist in credit[:1]] for credit in entries]
    being = _matrix([[place[n] for n in names if n in place] for names in own_names], len(others))
    surroundings = unit_sparse(relating @ unit_tags[len(entries) :])
    profiles = unit_sparse(
        unit_tags[: len(entries)] + parameters.SIMILAR_ARTISTS_TAG_WEIGHT * surroundings
    )
    # An artist is likelier to be of a broad genre if the similar artists are.
    is_broad = np.array(list(map(is_broad_genre, vocabulary)), np.float32)
    own, support = (
        matrix[len(listed) :],
        parameters.SIMILAR_ARTISTS_GENRE_SHARE * profiles * is_broad,
    )
    guide = GuideEntries(
        tags=scipy.sparse.csr_array(own + support - own * support).sorted_indices(),
        profiles=profiles,
        links=scipy.sparse.csr_array(relating @ being.T),
        times_listed=np.array([len(listed_by(c[0])) if c else 0 for c in entries], np.float32),
    )
    return guide, rows[1:]


def _related(artist: GuideArtist) -> list[str]:
    return [*artist.similar, *listed_by(artist)]


def _listed_tags(credit: Credit) -> dict[str, float]:
    """By name, the chance of each tag: less the later it is listed, and less for a guest's."""
    chances: dict[str, float] = {}
    for place, artist in enumerate(credit):
        share = parameters.GUIDE_GUEST_SHARE if place else 1
        for tag, chance in zip(artist.tags, parameters.GUIDE_CHANCE_BY_RANK, strict=False):
            chances[tag] = max(share * chance, chances.get(tag, 0))
    return chances


def _with_broad_genres(chances: dict[str, float]) -> dict[str, float]:
    """The tags, and the broad genres that their styles imply."""
    implied = {
        genre: parameters.IMPLIED_GENRE_SHARE * chance
        for tag, chance in reversed(chances.items())
        for genre in broad_genres().get(tag, ())
    }
    return implied | chances


def _matrix(rows: list[list[int]], width: int, values: Iterable[float] | None = None) -> Sparse:
    """A sparse matrix from each row's columns. Its values, row by row, are 1 unless given."""
    columns = id_array(column for row in rows for column in row).astype(np.int32)
    data = np.ones(len(columns), "f4") if values is None else np.fromiter(values, "f4")
    ends = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return scipy.sparse.csr_array((data, columns, ends), (len(rows), width))
