"""Two regularised linear models over named features, fitted by Newton's method."""

from collections.abc import Sequence
from operator import itemgetter

import numpy as np

Features = dict[str, float]
# The features of a question's candidates, and which of them are right.
Group = tuple[Sequence[Features], Sequence[bool]]

_STEPS = 30


def fit_logistic(
    rows: Sequence[Features], labels: Sequence[bool], ridge: float
) -> dict[str, float]:
    """The log-odds that each feature adds to a label's being true."""
    names = _names(rows)
    x, y = _matrix(rows, names), np.array(labels, dtype=float)
    penalty = np.diag([0.01 if name == "constant" else ridge for name in names])
    weights = np.zeros(len(names))
    for _ in range(_STEPS):
        p = 1 / (1 + np.exp(-x @ weights))
        curvature = x.T @ (x * (p * (1 - p))[:, None]) + penalty
        weights += np.linalg.solve(curvature, x.T @ (y - p) - penalty @ weights)
    return _rounded(names, weights)


def fit_choice(groups: Sequence[Group], ridge: float) -> dict[str, float]:
    """The weights under which a softmax gives most to the right candidates of each group."""
    groups = [(rows, labels) for rows, labels in groups if any(labels) and not all(labels)]
    rows = [row for group, _ in groups for row in group]
    names = _names(rows)
    x = _matrix(rows, names)
    is_right = np.array([label for _, labels in groups for label in labels])
    sizes = [len(labels) for _, labels in groups]
    starts = np.cumsum([0, *sizes[:-1]])

    def softmax(scores: np.ndarray) -> np.ndarray:
        powers = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        return powers / np.repeat(np.add.reduceat(powers, starts), sizes)

    weights, penalty = np.zeros(len(names)), ridge * np.eye(len(names))
    for _ in range(_STEPS):
        scores = x @ weights
        given, wanted = softmax(scores), softmax(np.where(is_right, scores, -np.inf))
        means = np.add.reduceat(x * given[:, None], starts)
        curvature = x.T @ (x * given[:, None]) - means.T @ means + penalty
        step = np.linalg.solve(curvature, x.T @ (wanted - given) - penalty @ weights)
        # Far from the optimum, a whole step overshoots.
        weights += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 0.005:
            break
    return _rounded(names, weights)


def _names(rows: Sequence[Features]) -> list[str]:
    return sorted({name for row in rows for name, value in row.items() if value})


def _matrix(rows: Sequence[Features], names: list[str]) -> np.ndarray:
    zeros = dict.fromkeys(names, 0.0)
    return np.array([itemgetter(*names)(zeros | row) for row in rows], dtype=float)


def _rounded(names: list[str], weights: np.ndarray) -> dict[str, float]:
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}
