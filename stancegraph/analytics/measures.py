"""Measures over users, each with a 95% interval."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

from stancegraph.analytics.affinity import TIE

RESAMPLES = 2000
BINS = 10
Z = float(ndtri(0.975))

Scores = NDArray[np.float64]


class Estimate(NamedTuple):
    value: float
    low: float | None
    high: float | None
    users: int


def accuracy(predicted: Scores, truth: Scores) -> Estimate:
    """Sides that tie for a user share her, as if one were drawn by lot."""
    return proportion(float(np.trace(_confusion(predicted, truth))), len(truth))


def majority_rate(truth: Scores) -> Estimate:
    return proportion(float(np.bincount(truth.argmax(axis=1)).max()), len(truth))


def proportion(hits: float, users: int) -> Estimate:
    low, high = wilson(hits / users, users)
    return Estimate(hits / users, float(low), float(high), users)


def wilson(share: Any, users: Any) -> tuple[Any, Any]:
    """His interval holds near 0 and 1, and for few users. Takes numbers or arrays."""
    centre = (share + Z**2 / (2 * users)) / (1 + Z**2 / users)
    spread = Z * np.sqrt(share * (1 - share) / users + (Z / (2 * users)) ** 2) / (1 + Z**2 / users)
    return np.maximum(centre - spread, 0), np.minimum(centre + spread, 1)


def mean(values: NDArray[Any], users: NDArray[np.int64] | None = None) -> Estimate:
    """Of values from 0 to 1, with Student's interval. One user's values count once together."""
    if users is not None:
        _, user = np.unique(users, return_inverse=True)
        values = np.bincount(user, values) / np.bincount(user)
    value, count = float(values.mean()), len(values)
    if count == 1:
        return Estimate(value, None, None, count)
    spread = float(stdtrit(count - 1, 0.975) * values.std(ddof=1) / np.sqrt(count))
    return Estimate(value, max(value - spread, 0), min(value + spread, 1), count)


def rmse(predicted: Scores, truth: Scores) -> Estimate:
    *squares, users = mean(np.square(predicted - truth).mean(axis=1))
    value, low, high = (None if square is None else square**0.5 for square in squares)
    return Estimate(value or 0.0, low, high, users)


def macro_f1(predicted: Scores, truth: Scores, seed: int) -> Estimate:
    """Over the sides that are true of anyone or predicted for anyone, with a bootstrap interval."""
    confusion, users = _confusion(predicted, truth), len(truth)
    drawn = np.random.default_rng(seed).multinomial(users, confusion.ravel() / users, RESAMPLES)
    tables = np.concatenate([confusion[None], drawn.reshape(-1, *confusion.shape)])
    sizes = tables.sum(axis=1) + tables.sum(axis=2)
    f1 = 2 * np.einsum("nii->ni", tables) / np.maximum(sizes, TIE)
    means = f1.sum(axis=1) / (sizes > 0).sum(axis=1)
    low, high = np.quantile(means[1:], [0.025, 0.975])
    return Estimate(float(means[0]), float(low), float(high), users)


def calibration_error(predicted: Scores, truth: Scores, seed: int) -> Estimate:
    """The mean gap between the top probability and how often it is right, in ten even bins."""
    top, right = predicted.max(axis=1), (_likeliest(predicted) * truth).sum(axis=1)
    gaps = np.eye(BINS)[np.minimum(top * BINS, BINS - 1).astype(int)] * (right - top)[:, None]
    return bootstrap(gaps, lambda means: np.abs(means).sum(), seed)


def share_error(predicted: Scores, truth: Scores, seed: int) -> Estimate:
    """The widest gap between a side's mean probability and its true share."""
    return bootstrap(predicted - truth, lambda means: np.abs(means).max(), seed)


def bootstrap(rows: Scores, measure: Callable[[Scores], float], seed: int) -> Estimate:
    """A measure of the mean row."""
    random, users = np.random.default_rng(seed), len(rows)
    counts = (
        np.bincount(random.integers(users, size=users), minlength=users)
        for _ in range(RESAMPLES // 4)
    )
    low, high = np.quantile([measure(drawn @ rows / users) for drawn in counts], [0.025, 0.975])
    return Estimate(float(measure(rows.mean(axis=0))), float(low), float(high), users)


def _likeliest(predicted: Scores) -> Scores:
    is_top = predicted >= predicted.max(axis=1, keepdims=True) - TIE
    return is_top / is_top.sum(axis=1, keepdims=True)


def _confusion(predicted: Scores, truth: Scores) -> Scores:
    return np.eye(truth.shape[1])[truth.argmax(axis=1)].T @ _likeliest(predicted)
