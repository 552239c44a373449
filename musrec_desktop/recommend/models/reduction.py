"""Shortening a large library's vectors, whose length sets a query's time and the model's size."""

from dataclasses import replace

import numpy as np

from musrec_desktop.recommend.features import Embedding
from musrec_desktop.recommend.listeners import Arrays

_MOST_NUMBERS, _FEWEST_COMPONENTS = 9_600_000, 96


def reduced(embedding: Embedding) -> Embedding:
    """On their principal components, which keep the dot products best."""
    vectors = np.asarray(embedding.vectors)
    count = max(_FEWEST_COMPONENTS, _MOST_NUMBERS // max(1, len(vectors)))
    if count >= vectors.shape[1]:
        return embedding
    learned = {"reduction.basis": np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -count:]}
    return replace(place(embedding, learned), learned=embedding.learned | learned)


def place(embedding: Embedding, learned: Arrays) -> Embedding:
    if "reduction.basis" not in learned:
        return embedding
    return replace(embedding, vectors=embedding.vectors @ learned["reduction.basis"])
