"""Collaborative filtering: artists' factors from co-listening, added to the vectors of `best`.

An artist's factors are blended, by trust, with those predicted from each track's sound and tags.
So an artist whom no list names is placed by prediction alone, as in van den Oord et al.
docs/recommendations.md has the equations.
"""

from dataclasses import replace

import numpy as np
import scipy

from musrec_desktop.arrays import Flags, Floats, Ints, Matrix
from musrec_desktop.recommend.features import Embedding
from musrec_desktop.recommend.linear_algebra import (
    has_any,
    some_of,
    strongest_concepts,
    unit_sparse,
)
from musrec_desktop.recommend.links import CoListening, Links, index_of
from musrec_desktop.recommend.listeners import Arrays, Listeners, listener_arrays
from musrec_desktop.recommend.models.fair_share import untagged_lift

_FACTORS = 48
_FACTOR_LENGTH = 0.45  # under that of a well-tagged track's vector
_HALF_TRUSTED_MASS = 3.0
_LISTED_BY_WEIGHT = 0.5  # standing in another's list counts less than having them in one's own
_PENALTY, _BIAS = 1.0, 0.3
_MOST_TRAINING_ROWS = 20_000
_FAIR_SHARE = 0.8


def with_factors(embedding: Embedding, evidence: CoListening, artists: Ints) -> Embedding:
    """`artists` has each track's code. Without evidence, nothing changes."""
    content = _dense(embedding.vectors)
    codes, factors, trust = _factorise(Links.joined([evidence.artists, evidence.owner]), artists)
    if not len(codes) or not (placed := has_any(content)).any():
        return embedding
    node = index_of(codes, artists)
    training = some_of(np.flatnonzero(placed & (node < len(codes))), _MOST_TRAINING_ROWS)
    nodes = node[training]
    weights = trust[nodes] / np.bincount(nodes)[nodes]  # each artist has one vote at most
    learned = {
        **listener_arrays(evidence, artists),
        "factors.artists": codes,
        "factors.values": factors,
        "factors.trust": trust,
        "factors.prediction": _ridge(_with_bias(content[training]), factors[nodes], weights),
    }
    learned["factors.centre"] = _blend(content, artists, learned)[placed].mean(axis=0)
    learned["factors.lift"] = np.ones(1, np.float32)
    vectors = _extended(content, artists, learned)
    listed = _is_listed(artists, learned)
    # One track for each artist, since a list never gives an artist all the places that they win.
    rows = np.flatnonzero(placed)[np.unique(artists[placed], return_index=True)[1]]
    bonus = Listeners(learned, artists[rows], evidence.song_codes[rows]).bonus
    lift = untagged_lift(vectors[rows], listed[rows], artists[rows], share=_FAIR_SHARE, bonus=bonus)
    np.multiply(vectors, lift, out=vectors, where=~listed[:, None])
    learned["factors.lift"][0] = lift
    return replace(embedding, vectors=vectors, learned=embedding.learned | learned)


def place(embedding: Embedding, artists: Ints, learned: Arrays) -> Embedding:
    """Add the factors for tracks that came after the fit."""
    if "factors.artists" not in learned:
        return embedding
    return replace(embedding, vectors=_extended(_dense(embedding.vectors), artists, learned))


def _factorise(links: Links, artists: Ints) -> tuple[Ints, Floats, Floats]:
    """The codes of the library's artists who have links, their factors, and the trust in those.

    An artist is a row of link weights over all artists, those that the library lacks included, so
    two are alike if the same others surround them. The factors are a truncated SVD of unit rows.
    """
    everybody = links.codes
    matrix = links.matrix(everybody)
    own = np.flatnonzero(np.isin(everybody, artists))
    rows = matrix.maximum(_LISTED_BY_WEIGHT * matrix.T).tocsr()[own]
    mass = rows.power(2).sum(axis=1)
    if not len(own):
        return own, mass, mass
    itself = scipy.sparse.eye_array(len(everybody), dtype=np.float32, format="csr")[own]
    rows = unit_sparse(rows + itself)
    factors = rows @ strongest_concepts(rows, _FACTORS)
    factors *= _FACTOR_LENGTH / np.sqrt(np.square(factors).sum(axis=1).mean())
    return everybody[own], factors, mass / (mass + np.float32(_HALF_TRUSTED_MASS))


def _ridge(inputs: Floats, wanted: Floats, weights: Floats) -> Floats:
    weighted = inputs.T * weights
    gram = weighted @ inputs + _PENALTY * np.eye(inputs.shape[1])
    return np.linalg.solve(gram, weighted @ wanted).astype(np.float32)


def _with_bias(content: Floats) -> Floats:
    return np.pad(content, [(0, 0), (0, 1)], constant_values=_BIAS)


def _blend(content: Floats, artists: Ints, learned: Arrays) -> Floats:
    """a f + (1 - a) f̂, where the trust a is 0 for an artist without links."""
    node, prediction = index_of(learned["factors.artists"], artists), learned["factors.prediction"]
    trust = np.append(learned["factors.trust"], np.float32(0))[node, None]
    predicted = content @ prediction[:-1] + _BIAS * prediction[-1]
    own = learned["factors.values"].take(node, axis=0, mode="clip")
    return np.asarray(trust * own + (1 - trust) * predicted)


def _extended(content: Floats, artists: Ints, learned: Arrays) -> Floats:
    factors = _blend(content, artists, learned) - learned["factors.centre"]
    vectors = np.hstack([content, factors * has_any(content)[:, None]])
    vectors *= np.where(_is_listed(artists, learned), 1, learned["factors.lift"])[:, None]
    return vectors


def _is_listed(artists: Ints, learned: Arrays) -> Flags:
    """Whether a service knows the artist."""
    return np.isin(artists, learned.get("lists.artists.codes", ()))


def _dense(vectors: Matrix) -> Floats:
    assert isinstance(vectors, np.ndarray)
    return vectors
