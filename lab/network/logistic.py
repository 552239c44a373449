"""Logistic regression that shrinks each weight towards a prior of its own."""

import numpy as np
from scipy.special import expit

_MOST_STEPS = 30
_TOLERANCE = 0.01  # of the loss


def fit_logistic(
    inputs: np.ndarray,
    labels: np.ndarray,
    prior: np.ndarray,
    penalties: np.ndarray,
    row_weights: np.ndarray | float = 1.0,
) -> np.ndarray:
    """Labels may be soft. Minimises the cross-entropy plus Σ penalty (weight - prior)² / 2."""

    def loss(weights: np.ndarray) -> float:
        logits = inputs @ weights
        entropy = row_weights * (np.logaddexp(0, logits) - labels * logits)
        return entropy.sum() + penalties @ (weights - prior) ** 2 / 2

    weights = prior.astype(float)
    for _ in range(_MOST_STEPS):
        chances = expit(inputs @ weights)
        gradient = inputs.T @ (row_weights * (chances - labels)) + penalties * (weights - prior)
        scaled = (inputs * np.sqrt(row_weights * chances * (1 - chances))[:, None]).astype("f4")
        step = np.linalg.solve(scaled.T @ scaled + np.diag(penalties), gradient)
        if gradient @ step < _TOLERANCE:
            break
        # Far from the optimum, Newton's full step overshoots.
        while loss(weights - step) > loss(weights):
            step /= 2
        weights -= step
    return weights


def with_bias(inputs: np.ndarray) -> np.ndarray:
    return np.column_stack([inputs, np.ones(len(inputs))])
