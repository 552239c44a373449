"""Logistic regression that shrinks each weight towards a prior of its own."""

import numpy as np
from scipy.special import expit

_NEWTON_STEPS = 7


def fit_logistic(
    inputs: np.ndarray,
    labels: np.ndarray,
    prior: np.ndarray,
    penalties: np.ndarray,
    row_weights: np.ndarray | float = 1.0,
) -> np.ndarray:
    """Labels may be soft. Minimises the cross-entropy plus Σ penalty (weight - prior)² / 2."""
    weights, inputs = prior.astype(float), inputs.astype(np.float32)
    for _ in range(_NEWTON_STEPS):
        chances = expit(inputs @ weights)
        gradient = inputs.T @ (row_weights * (chances - labels)) + penalties * (weights - prior)
        scaled = inputs * np.sqrt(row_weights * chances * (1 - chances), dtype=np.float32)[:, None]
        step = np.linalg.solve(scaled.T @ scaled + np.diag(penalties), gradient)
        # Far from the optimum, a full step overshoots.
        weights -= step / max(1, np.abs(inputs @ step).mean() / 1.5)
    return weights
