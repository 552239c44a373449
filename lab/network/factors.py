"""Listener factors: weighted matrix factorisation of play counts, and predicting them."""

from dataclasses import dataclass

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from scipy.sparse import csr_array, csr_matrix
from scipy.sparse.linalg import LinearOperator, cg

from lab.corpus import Clip
from lab.hetrec import Hetrec
from musrec_desktop.recommend.linear_algebra import unit

FACTORS = 48
_ALPHA, _EPSILON, _REGULARISATION = 2.0, 10.0, 30.0


@dataclass
class Factorisation:
    users: np.ndarray
    items: np.ndarray
    confidence: csr_array  # (users, items); 1 where absent
    row: dict[str, int]  # of each artist in `items`


def factorise(hetrec: Hetrec, *, without: set[str]) -> Factorisation:
    """c = 1 + alpha log(1 + r / epsilon). The artists in `without` are never seen."""
    artists = [artist for artist in hetrec.artists if artist not in without]
    confidence = hetrec.plays[:, [hetrec.column[artist] for artist in artists]].tocsr()
    confidence.data = 1 + _ALPHA * np.log1p(confidence.data / _EPSILON)
    model = AlternatingLeastSquares(
        FACTORS, _REGULARISATION, iterations=15, random_state=0, num_threads=1
    )
    model.fit(csr_matrix(confidence), show_progress=False)
    row = {artist: index for index, artist in enumerate(artists)}
    return Factorisation(model.user_factors, model.item_factors, confidence, row)


def factor_targets(
    clips: list[Clip],
    hetrec: Hetrec,
    factorisation: Factorisation,
    keys: list[str],
    tag_factors: np.ndarray,
) -> tuple[list[int], np.ndarray, np.ndarray]:
    """Clips of HetRec's artists, their factors' directions, and how sure each is.

    Most have a listener or two, so their factors are steadied with those that their tags suggest.
    """
    rows = [row for row, clip in enumerate(clips) if clip.hetrec_id in factorisation.row]
    artists = [clips[row].hetrec_id for row in rows]
    listeners = np.array([hetrec.listeners[artist] for artist in artists])
    votes = np.array([sum(hetrec.votes.get(artist, {}).values()) for artist in artists])
    own = unit(factorisation.items[[factorisation.row[artist] for artist in artists]])
    suggested = unit(np.sqrt(hetrec.tag_matrix(artists, keys))) @ tag_factors
    share = (listeners / (listeners + 3))[:, None]
    return rows, share * own + (1 - share) * suggested, np.minimum(1, (listeners + votes / 3) / 12)


def ridge(
    inputs: np.ndarray, wanted: np.ndarray, weights: np.ndarray, *, penalty: float
) -> np.ndarray:
    """The first loss: squared error on the factors."""
    weighted = inputs.T * weights
    return np.linalg.solve(weighted @ inputs + penalty * np.eye(inputs.shape[1]), weighted @ wanted)


def fit_to_plays(
    inputs: np.ndarray, rows: list[int], factorisation: Factorisation, *, penalty: float
) -> np.ndarray:
    """The second loss: the WMF objective itself, sum of c (p - user . predicted)^2."""
    users, played = factorisation.users, factorisation.confidence[:, rows].T.toarray()
    confidence = np.maximum(played, 1)
    shape = inputs.shape[1], FACTORS

    def normal_matrix(flat: np.ndarray) -> np.ndarray:
        predicted = inputs @ flat.reshape(shape) @ users.T
        return (inputs.T @ (confidence * predicted) @ users).ravel() + penalty * flat

    operator = LinearOperator((np.prod(shape),) * 2, normal_matrix)
    return cg(operator, (inputs.T @ played @ users).ravel(), maxiter=60)[0].reshape(shape)


def mean_average_precision(scores: np.ndarray, likes: np.ndarray) -> float:
    """Both are (users, artists). Users who like none of the artists are left out."""
    hits = np.take_along_axis(likes, np.argsort(-scores, axis=1), 1)[likes.any(axis=1)]
    precision = hits.cumsum(axis=1) / np.arange(1, hits.shape[1] + 1)
    return float(((precision * hits).sum(axis=1) / hits.sum(axis=1)).mean())
