"""Kernel ridge regression on sound, in a form that grows linearly with the library."""

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.recommend import parameters


def landmarks(sound: Floats) -> tuple[Floats, Floats]:
    """Nyström's approximation: some of the tracks, and K^(-1/2) of the kernel between them."""
    chosen = sound[np.random.default_rng(0).permutation(len(sound))[: parameters.LANDMARKS]]
    values, vectors = np.linalg.eigh(kernel(chosen, chosen).astype(np.float64))
    return chosen, (vectors / np.sqrt(values + 1e-3)).astype(np.float32)


def kernel(sound: Floats, others: Floats) -> Floats:
    """exp((cos - 1) / width)"""
    return np.exp((sound @ others.T - 1) / np.float32(parameters.KERNEL_WIDTH))


def ridge_by_fold(features: Floats, wanted: Floats, weights: Floats, folds: Ints) -> Floats:
    """W = (ΦᵀDΦ + λI)⁻¹ ΦᵀDY once without each fold, and last with all of them."""
    weighted = features * weights[:, None]
    members = [folds == fold for fold in range(parameters.FOLDS)]
    grams = np.stack([weighted[rows].T @ features[rows] for rows in members]).astype(np.float64)
    moments = np.stack([weighted[rows].T @ wanted[rows] for rows in members]).astype(np.float64)
    gram = grams.sum(axis=0) + parameters.REGRESSION_PENALTY * np.eye(features.shape[1])
    moment = moments.sum(axis=0)
    solutions = np.linalg.solve(
        np.stack([*(gram - grams), gram]), np.stack([*(moment - moments), moment])
    )
    return solutions.astype(np.float32)
