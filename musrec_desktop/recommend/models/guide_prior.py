"""The artist guide as a prior: which entries stand, and how far their tags fit each track."""

from dataclasses import replace

import numpy as np
import scipy

from musrec_desktop.arrays import Floats, Ints, Sparse
from musrec_desktop.recommend import parameters
from musrec_desktop.recommend.features import GENDERS, Features
from musrec_desktop.recommend.linear_algebra import (
    blocks,
    has_any,
    row_of_each_entry,
    scale_rows,
)
from musrec_desktop.recommend.models.pooling import GroupMeans
from musrec_desktop.recommend.models.tag_trust import by_vocabulary, trust, without_unwanted
from musrec_desktop.tags.guide_vocabulary import sections


def without_namesakes(features: Features, albums: GroupMeans, artists: GroupMeans) -> Features:
    """The features, with no entry for an artist or album that sounds nothing like its entry."""
    # An album's tracks are judged by the same means, so each run of them is judged once.
    judged_by = features.guide_rows, features.artists, features.albums, has_any(features.built_in)
    starts_run = np.ones(len(features.artists), bool)
    starts_run[1:] = np.any([codes[1:] != codes[:-1] for codes in judged_by], axis=0)
    guide_rows, guided = (
        features.guide_rows.copy(),
        np.flatnonzero(features.guide_rows * starts_run),
    )
    for block in blocks(len(guided), 8 * features.built_in.shape[1]):
        rows = guided[block]
        of_artist = artists.by_track(features.artists[rows], features.built_in[rows])
        of_album = albums.by_track(features.albums[rows], of_artist)
        fits = [genre_fit(features, guide_rows[rows], means) for means in (of_artist, of_album)]
        several = np.isin(features.artists[rows], artists.codes)
        least = np.where(several, parameters.NAMESAKE_FIT, parameters.LONE_NAMESAKE_FIT)
        guide_rows[rows[np.minimum(*fits) < least]] = 0
    guide_rows = guide_rows[starts_run][starts_run.cumsum() - 1]
    confidence = features.guide_confidence * (guide_rows > 0)
    return replace(features, guide_rows=guide_rows, guide_confidence=confidence)


def genre_fit(features: Features, guide_rows: Ints, chances: Floats) -> Floats:
    """The chances of each entry's genres, as a share of the typical; 1 if there is no telling."""
    typical = features.tag_priors.typical
    judged = features.by_kind({"genre": 1}) * (typical > 0)
    listed = features.guide.tags[guide_rows][:, : len(typical)].toarray() * judged
    expected = listed @ typical
    fit = (listed * chances).sum(axis=1) / np.maximum(expected, 1e-6)
    return np.where(has_any(chances) & (expected >= parameters.LEAST_JUDGED_CHANCE), fit, 1)


def guide_tags(features: Features, known: Sparse) -> Sparse:
    """Shape (tracks, vocabulary): the chance that each of the guide's tags fits the track.

    A tag is weakened where the track has less than the typical sound of it, as a metal band's
    ballad has of "aggressive", and where known tags are many.
    """
    shares = features.guide_confidence * (1 - parameters.GUIDE_FADE * trust(known) ** 2)
    tags = scale_rows(
        _as_listeners_would(features.guide.tags[features.guide_rows], features), shares
    )
    rows, typical = row_of_each_entry(tags), features.tag_priors.typical
    analysed = has_any(features.built_in)[rows]
    heard = np.flatnonzero(analysed & np.isin(tags.indices, np.flatnonzero(typical)))
    columns = tags.indices[heard]
    likeness = (features.built_in[rows[heard], columns] / typical[columns]).clip(max=1)
    tags.data[heard] *= likeness ** features.by_kind(parameters.SOUND_SAY_BY_KIND)[columns]

    sung = sung_chance(features)[rows]
    languages = [sections().get(key) == "languages" for key in features.keys]
    needs_singer = (np.isin(features.keys, GENDERS) | languages)[tags.indices]
    denies_singer = tags.indices == features.keys.index("instrumental")
    tags.data *= np.select([analysed & needs_singer, analysed & denies_singer], [sung, 1 - sung], 1)
    return without_unwanted(scipy.sparse.csr_array(tags), features)


def _as_listeners_would(tags: Sparse, features: Features) -> Sparse:
    """`tags`, changed in place: those that listeners give readily go up, and the others down."""
    odds = by_vocabulary(features.tag_priors, features.tag_priors.guide_odds, features.keys)
    odds[odds == 0] = parameters.UNCOMMON_TAG_ODDS
    moved = with_odds(tags.data, odds[tags.indices] ** parameters.LISTENERS_SAY)
    tags.data = np.maximum(moved, tags.data.clip(max=parameters.LEAST_LISTED_CHANCE))
    return tags


def sung_chance(features: Features) -> Floats:
    """The chance that each track is sung, by its sound and the guide."""
    heard = 1 - features.built_in[:, features.keys.index("instrumental")]
    return with_odds(heard, sung_odds(features))


def sung_odds(features: Features) -> Floats:
    """For each track, the guide's factor on its odds of being sung: under 1 if it has no singer."""
    columns = list(map(features.keys.index, ["instrumental", *GENDERS]))
    instrumental, female, male = features.guide.tags[:, columns].toarray().T > 0
    unsung = (instrumental & ~female & ~male)[features.guide_rows]
    return np.asarray(parameters.INSTRUMENTALISTS_SUNG_ODDS ** (unsung * features.guide_confidence))


def with_odds(chances: Floats, factors: Floats) -> Floats:
    """The chances whose odds are `factors` times those of `chances`."""
    return np.asarray(chances * factors / (1 + chances * (factors - 1)))
