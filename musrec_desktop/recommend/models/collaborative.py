"""Collaborative filtering: who is played with whom, added to the vectors of `best`.

An artist's factors are blended, by trust, with those predicted from each track's sound and tags.
So an artist whom no list names is placed by prediction alone, as in van den Oord et al.
docs/recommendations.md has the equations.
"""

from dataclasses import replace

import numpy as np
import scipy

from musrec_desktop.arrays import Flags, Floats, Ints
from musrec_desktop.recommend import parameters
from musrec_desktop.recommend.features import Arrays, Embedding, Features
from musrec_desktop.recommend.linear_algebra import (
    has_any,
    ridge,
    row_sizes,
    some_of,
    strongest_concepts,
    unit_sparse,
)
from musrec_desktop.recommend.links import CoListening, Links, index_of
from musrec_desktop.recommend.listeners import Listeners, guide_arrays, listener_arrays
from musrec_desktop.recommend.models.fair_share import fair_lift


def with_listeners(embedding: Embedding, features: Features, evidence: CoListening) -> Embedding:
    """The embedding with the artists' factors and lists, and a fair share for unlisted artists."""
    content, artists = np.asarray(embedding.vectors), features.artists
    placed, guided = has_any(content), row_sizes(embedding.guide) > 0
    learned = listener_arrays(evidence, artists) | guide_arrays(features, guided)
    if placed.any():
        learned |= _learn_factors(
            content, artists, Links.joined([evidence.artists, evidence.owner])
        )
    vectors = _with_factors(content, artists, learned)
    rows = _two_for_each_artist(np.flatnonzero(placed), artists)
    bonus = Listeners(learned, artists[rows], evidence.song_codes[rows]).bonus
    lifts = []
    for listed in _listed(embedding, artists, learned):
        lifts.append(fair_lift(vectors[rows], listed[rows], artists[rows], bonus))
        np.multiply(vectors, lifts[-1], out=vectors, where=~listed[:, None])
    learned["lists.lifts"] = np.array(lifts)
    return replace(embedding, vectors=vectors, learned=embedding.learned | learned)


def place(embedding: Embedding, artists: Ints, learned: Arrays) -> Embedding:
    """The same for tracks that came after the fit."""
    vectors = _with_factors(np.asarray(embedding.vectors), artists, learned)
    for listed, lift in zip(
        _listed(embedding, artists, learned), learned["lists.lifts"], strict=True
    ):
        vectors[~listed] *= lift
    return replace(embedding, vectors=vectors)


def _two_for_each_artist(rows: Ints, artists: Ints) -> Ints:
    """Each artist's first and last of `rows`, since the mix rules allow two in any ten."""
    ends = [some[np.unique(artists[some], return_index=True)[1]] for some in (rows, rows[::-1])]
    return np.union1d(*ends)


def _listed(embedding: Embedding, artists: Ints, learned: Arrays) -> tuple[Flags, Flags]:
    """Which tracks' artists the guide knows, and which a service lists."""
    return row_sizes(embedding.guide) > 0, np.isin(artists, learned.get("lists.artists.codes", ()))


def _learn_factors(content: Floats, artists: Ints, links: Links) -> Arrays:
    """The linked artists' factors, and the regression that predicts them. Empty without links."""
    if not np.isin(artists, links.codes).any():
        return {}
    codes, factors, trust = _factorise(links, artists)
    node, placed = index_of(codes, artists), has_any(content)
    training = some_of(np.flatnonzero(placed & (node < len(codes))), parameters.MOST_TRAINING_ROWS)
    nodes = node[training]
    weights = trust[nodes] / np.bincount(nodes)[nodes]  # each artist has one vote at most
    inputs = np.pad(content[training], [(0, 0), (0, 1)], constant_values=parameters.FACTOR_BIAS)
    prediction = ridge(inputs, factors[nodes], weights, penalty=parameters.FACTOR_PENALTY)
    learned: Arrays = {
        "factors.artists": codes,
        "factors.values": factors,
        "factors.trust": trust,
        "factors.prediction": prediction,
    }
    return learned | {"factors.centre": _blend(content, artists, learned)[placed].mean(axis=0)}


def _factorise(links: Links, artists: Ints) -> tuple[Ints, Floats, Floats]:
    """The codes of the library's artists who have links, their factors, and the trust in those.

    An artist is a row of link weights over all artists, those that the library lacks included, so
    two are alike if the same others surround them. The factors are a truncated SVD of unit rows.
    """
    everybody = links.codes
    matrix = links.matrix(everybody)
    own = np.flatnonzero(np.isin(everybody, artists))
    rows = matrix.maximum(parameters.LISTED_BY_WEIGHT * matrix.T).tocsr()[own]
    mass = rows.power(2).sum(axis=1)
    itself = scipy.sparse.eye_array(len(everybody), dtype=np.float32, format="csr")[own]
    rows = unit_sparse(rows + itself)
    factors = rows @ strongest_concepts(rows, parameters.LISTENER_FACTORS)
    factors *= parameters.FACTOR_LENGTH / np.sqrt(np.square(factors).sum(axis=1).mean())
    return everybody[own], factors, mass / (mass + np.float32(parameters.HALF_TRUSTED_LINKS))


def _blend(content: Floats, artists: Ints, learned: Arrays) -> Floats:
    """b g + (1 - b) ĝ, where the trust b is 0 for an artist without links."""
    node, prediction = index_of(learned["factors.artists"], artists), learned["factors.prediction"]
    trust = np.append(learned["factors.trust"], np.float32(0))[node, None]
    predicted = content @ prediction[:-1] + parameters.FACTOR_BIAS * prediction[-1]
    own = learned["factors.values"].take(node, axis=0, mode="clip")
    return np.asarray(trust * own + (1 - trust) * predicted)


def _with_factors(content: Floats, artists: Ints, learned: Arrays) -> Floats:
    if "factors.artists" not in learned:
        return content
    factors = _blend(content, artists, learned) - learned["factors.centre"]
    return np.hstack([content, factors * has_any(content)[:, None]])
