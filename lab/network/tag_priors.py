"""What HetRec's listeners teach about common tags, apart from any sound."""

from collections import Counter

import numpy as np

from lab.hetrec import Hetrec
from lab.network.factors import Factorisation, ridge
from musrec_desktop.recommend.linear_algebra import unit
from musrec_desktop.recommend.models.tag_trust import INDICATORS_PER_TAG

_TAGS = 1000
_LEAST_LISTENERS, _AMPLE_LISTENERS = 2, 100
_LEAST_CORRELATION = 0.12


def tagged_artists(hetrec: Hetrec, factorisation: Factorisation) -> list[str]:
    return [
        artist
        for artist in factorisation.row
        if hetrec.votes.get(artist) and hetrec.listeners[artist] >= _LEAST_LISTENERS
    ]


def learn_tag_priors(
    hetrec: Hetrec,
    factorisation: Factorisation,
    artists: list[str],
    built_in: list[str],
    usual: np.ndarray,
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Keys, factors and indicators. `usual` is each built-in tag's mean chance; 0 omits it."""
    common = Counter(key for artist in artists for key in hetrec.votes[artist]).most_common(_TAGS)
    keys = list(dict.fromkeys([*built_in, *(key for key, _ in common)]))
    tags = hetrec.tag_matrix(artists, keys)
    trust = (
        np.minimum([hetrec.listeners[artist] for artist in artists], _AMPLE_LISTENERS)
        / _AMPLE_LISTENERS
    )
    wanted = unit(factorisation.items[[factorisation.row[artist] for artist in artists]])
    factors = ridge(unit(np.sqrt(tags)), wanted, trust, penalty=0.1)
    return keys, factors.astype(np.float32), _indicators(tags, len(built_in), usual)


def _indicators(tags: np.ndarray, built_in: int, usual: np.ndarray) -> np.ndarray:
    """For each tag, the built-in tags that go with it. A row times the usual strengths is 1."""
    spread = unit((np.sqrt(tags) - np.sqrt(tags).mean(axis=0)).T)
    correlation = spread @ spread[:built_in].T * (usual > 0)
    indicators = np.where(
        correlation >= np.sort(correlation)[:, [-INDICATORS_PER_TAG]], correlation, 0
    )
    indicators[indicators < _LEAST_CORRELATION] = 0
    return (indicators / np.maximum(indicators @ usual, 1e-9)[:, None]).astype(np.float32)
