"""The methods that the thesis compares its own with."""

import numpy as np
import scipy.fft
from scipy.sparse import csr_array
from sklearn.cluster import MiniBatchKMeans
from sklearn.mixture import GaussianMixture

from musrec_desktop.recommend.linear_algebra import unit
from musrec_desktop.recommend.models import thesis

_COEFFICIENTS, _WORDS, _COMPONENTS = 20, 200, 3


def mfcc(frames: np.ndarray) -> np.ndarray:
    """Equation 5.12: the DCT that MFS leaves out."""
    return scipy.fft.dct(frames, norm="ortho")[:, :_COEFFICIENTS]


def lsa(tracks: list[np.ndarray]) -> np.ndarray:
    """Like the two below, it takes each track's frames and gives all pairs' similarities."""
    vectors = thesis.mfs_lsa(np.stack([frames.mean(axis=0) for frames in tracks]))
    return vectors @ vectors.T


def voc(tracks: list[np.ndarray]) -> np.ndarray:
    """A k-means vocabulary of frames, under TF-IDF and cosine."""
    words = MiniBatchKMeans(_WORDS, random_state=0).fit(np.concatenate(tracks))
    counts = np.stack([np.bincount(words.predict(frames), minlength=_WORDS) for frames in tracks])
    vectors = unit(counts * np.log(len(tracks) / np.maximum(1, (counts > 0).sum(axis=0))))
    return vectors @ vectors.T


def gmm(tracks: list[np.ndarray]) -> np.ndarray:
    """Diagonal mixtures, under a symmetric KL divergence estimated on each track's own frames."""
    everything = np.concatenate(tracks).astype(float)
    ends = np.cumsum([len(frames) for frames in tracks])
    mixture = GaussianMixture(_COMPONENTS, covariance_type="diag", reg_covar=1e-2, random_state=0)
    fits = (mixture.fit(frames.astype(float)).score_samples(everything) for frames in tracks)
    likelihood = np.array(
        [[part.mean() for part in np.split(scores, ends[:-1])] for scores in fits]
    )
    divergence = likelihood.diagonal() - likelihood
    return -(divergence + divergence.T)


def sordo(neighbours: np.ndarray, tags: csr_array, k: int) -> csr_array:
    """Equations 7.5 and 7.6: an equal vote for the first K, and 1 / k² beyond."""
    ranks = np.arange(1, neighbours.shape[1] + 1, dtype=np.float32)
    return thesis.pseudo_tags(neighbours, tags.ceil(), np.where(ranks < k, 1, ranks**-2))


def random_picks(neighbours: np.ndarray, tags: csr_array, rng: np.random.Generator) -> csr_array:
    """The neighbours' tags in random order."""
    found = thesis.pseudo_tags(neighbours, tags, np.ones(neighbours.shape[1], np.float32))
    found.data = rng.random(found.nnz)
    return found
