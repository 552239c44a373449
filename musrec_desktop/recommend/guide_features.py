"""The artist guide's entries for some tracks, as arrays."""

from collections.abc import Sequence, Sized
from itertools import chain
from typing import NamedTuple

import numpy as np
import scipy

from musrec_desktop.arrays import Flags, Floats, Ints, Sparse, factorised, id_array, ranges
from musrec_desktop.recommend import parameters
from musrec_desktop.recommend.features import GuideEntries
from musrec_desktop.recommend.linear_algebra import unit_sparse
from musrec_desktop.tags.guide import GuideArtist, listed_by, tags_of
from musrec_desktop.tags.guide_vocabulary import broad_genres, is_broad_genre
from musrec_desktop.tags.normalising import tag_name

Credit = tuple[GuideArtist, ...]  # a track's artists, the main one first


class _Chances(NamedTuple):
    """The chances that some entries have some tags, in parallel arrays. A pair may repeat."""

    rows: Ints
    columns: Ints
    values: Floats

    def take(self, chosen: Ints | Flags) -> "_Chances":
        return _Chances(self.rows[chosen], self.columns[chosen], self.values[chosen])

    def matrix(self, shape: tuple[int, int]) -> Sparse:
        """As a matrix, in which the first of a repeated pair stands."""
        firsts = np.unique(self.rows * shape[1] + self.columns, return_index=True)[1]
        places = self.rows[firsts].astype(np.int32), self.columns[firsts].astype(np.int32)
        return scipy.sparse.csr_array((self.values[firsts], places), shape)


def guide_entries(
    credits: Sequence[Credit], vocabulary: dict[str, str]
) -> tuple[GuideEntries, Ints]:
    """An entry for each different credit, and each credit's row. New tags join `vocabulary`."""
    entries, rows = factorised([(), *credits])
    related = [{name for artist in credit for name in _related(artist)} for credit in entries]
    others = sorted(set().union(*related))
    tag_lists = [[artist.tags for artist in credit] for credit in entries]
    listed = _listed_tags(tag_lists + [[tags] for tags in tags_of(others)], vocabulary)
    own_listed = listed.take(listed.rows < len(entries))
    own = _with_broad_genres(own_listed, vocabulary).matrix((len(entries), len(vocabulary)))
    unit_tags = unit_sparse(listed.matrix((len(entries) + len(others), len(vocabulary))).sqrt())

    place = {name: at for at, name in enumerate(others)}
    relating = _matrix([list(map(place.__getitem__, names)) for names in related], len(others))
    own_names = [[artist.name for artist in credit[:1]] for credit in entries]
    being = _matrix([[place[n] for n in names if n in place] for names in own_names], len(others))
    surroundings = unit_sparse(relating @ unit_tags[len(entries) :])
    profiles = unit_sparse(
        unit_tags[: len(entries)] + parameters.SIMILAR_ARTISTS_TAG_WEIGHT * surroundings
    )
    # An artist is likelier to be of a broad genre if the similar artists are.
    is_broad = np.array(list(map(is_broad_genre, vocabulary)), np.float32)
    support = parameters.SIMILAR_ARTISTS_GENRE_SHARE * profiles * is_broad
    guide = GuideEntries(
        tags=scipy.sparse.csr_array(own + support - own * support).sorted_indices(),
        profiles=profiles,
        links=scipy.sparse.csr_array(relating @ being.T),
        popularity=np.array([c[0].popularity if c else 0 for c in entries], np.float32),
    )
    return guide, rows[1:]


def _related(artist: GuideArtist) -> list[str]:
    return [*artist.similar, *listed_by(artist)]


def _listed_tags(tag_lists: list[list[tuple[str, ...]]], vocabulary: dict[str, str]) -> _Chances:
    """The chances from each row's artists' tags: less for a later tag, and less for a guest's."""
    by_rank = np.array(parameters.GUIDE_CHANCE_BY_RANK)
    by_artist = [tags[: len(by_rank)] for tags in chain.from_iterable(tag_lists)]
    (rows, billing), (artists, ranks) = _places(tag_lists), _places(by_artist)
    names, name_of = factorised(list(chain.from_iterable(by_artist)))
    values = np.where(billing, parameters.GUIDE_GUEST_SHARE, 1)[artists] * by_rank[ranks]
    columns = _columns(names, vocabulary)[name_of]
    chances = _Chances(rows[artists], columns, values.astype(np.float32))
    return chances.take(np.argsort(-values, kind="stable"))


def _with_broad_genres(listed: _Chances, vocabulary: dict[str, str]) -> _Chances:
    """The chances, and after them those of the broad genres that their styles imply."""
    genres_of = {tag_name(style).key: genres for style, genres in broad_genres().items()}
    keys, (used, used_of) = list(vocabulary), np.unique_inverse(listed.columns)
    genres = [genres_of.get(keys[column], []) for column in used.tolist()]
    columns = _columns(list(chain.from_iterable(genres)), vocabulary)
    sizes = id_array(map(len, genres))
    counts, starts = sizes[used_of], (sizes.cumsum() - sizes)[used_of]
    return _Chances(
        np.append(listed.rows, listed.rows.repeat(counts)),
        np.append(listed.columns, columns[ranges(starts, counts)]),
        np.append(listed.values, parameters.IMPLIED_GENRE_SHARE * listed.values.repeat(counts)),
    )


def _columns(tags: list[str], vocabulary: dict[str, str]) -> Ints:
    """Each tag's column in the vocabulary, which new ones join."""
    names = list(map(tag_name, tags))
    for key, name in names:
        vocabulary.setdefault(key, name)
    column_of = {key: column for column, key in enumerate(vocabulary)}
    return id_array(column_of[key] for key, _ in names)


def _places(lists: Sequence[Sized]) -> tuple[Ints, Ints]:
    """For each item of each list in turn: which list it is in, and its place there."""
    sizes = id_array(map(len, lists))
    return np.arange(len(sizes)).repeat(sizes), ranges(np.zeros_like(sizes), sizes)


def _matrix(rows: list[list[int]], width: int) -> Sparse:
    """A sparse matrix with a 1 in each row's columns."""
    columns = np.fromiter(chain.from_iterable(rows), np.int32)
    ends = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    parts = np.ones(len(columns), np.float32), columns, ends
    return scipy.sparse.csr_array(parts, (len(rows), width)).sorted_indices()
