"""What HetRec's listeners teach about common tags, apart from any sound."""

from collections import Counter

import numpy as np

from lab.hetrec import Hetrec
from lab.network.factors import Factorisation, ridge
from musrec_desktop.recommend.linear_algebra import unit
from musrec_desktop.recommend.parameters import INDICATORS_PER_TAG

_TAGS = 1000
_LEAST_LISTENERS, _AMPLE_LISTENERS = 2, 100
_LEAST_CORRELATION = 0.12


def tagged_artists(hetrec: Hetrec, factorisation: Factorisation) -> list[str]:
    return [
        artist
        for artist in factorisation.row
        if hetrec.votes.get(artist) and hetrec.listeners[artist] >= _LEAST_LISTENERS
    ]


def learn_tag_factors(
    hetrec: Hetrec, factorisation: Factorisation, artists: list[str], built_in: list[str]
) -> tuple[list[str], np.ndarray]:
    """The keys of the built-in and the commonest tags, and where each puts an artist."""
    common = Counter(key for artist in artists for key in hetrec.votes[artist]).most_common(_TAGS)
    keys = list(dict.fromkeys([*built_in, *(key for key, _ in common)]))
    tags = hetrec.tag_matrix(artists, keys)
    trust = (
        np.minimum([hetrec.listeners[artist] for artist in artists], _AMPLE_LISTENERS)
        / _AMPLE_LISTENERS
    )
    wanted = unit(factorisation.items[[factorisation.row[artist] for artist in artists]])
    factors = ridge(unit(np.sqrt(tags)), wanted, trust, penalty=0.1)
    return keys, factors.astype(np.float32)


def indicators(tags: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """For each tag, the built-in tags that go with it. A row times `usual` is 1.

    `tags` is (artists, keys), and `usual` is each built-in tag's mean chance, or 0 to omit it.
    """
    spread = unit((np.sqrt(tags) - np.sqrt(tags).mean(axis=0)).T)
    correlation = spread @ spread[: len(usual)].T * (usual > 0)
    strongest = np.where(
        correlation >= np.sort(correlation)[:, [-INDICATORS_PER_TAG]], correlation, 0
    )
    strongest[strongest < _LEAST_CORRELATION] = 0
    return (strongest / np.maximum(strongest @ usual, 1e-9)[:, None]).astype(np.float32)
