"""What a random sample, coded by hand, says about the shares and about its coders."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from stancegraph.analytics.measures import RESAMPLES, Estimate

Floats = NDArray[np.float64]


def corrected(
    codes: Floats, predicted: Floats, mean_predicted: Floats, population: int
) -> list[Estimate]:
    """Each side's share among the accounts that coders can place, by prediction-powered inference.

    The sample has a row each of `codes`, which is zero for "can't tell", and of `predicted`. The
    interval is valid however poor the predictions are, and narrower the better they are.
    """
    count, told = len(codes), codes.sum(axis=1, keepdims=True)
    surprises = codes - told * codes.sum(axis=0) / told.sum()
    centred = predicted - predicted.mean(axis=0)
    # One weight for all sides keeps the shares summing to 1.
    weight = np.clip(np.vdot(surprises, centred) / max(np.vdot(centred, centred), 1e-9), 0, 1)
    values = (codes.mean(axis=0) - weight * (predicted.mean(axis=0) - mean_predicted)) / told.mean()
    values = values.clip(0) / values.clip(0).sum()
    # Two imagined errors keep a sample that happens to hold none from claiming certainty.
    variances = (np.square(surprises - weight * centred).sum(axis=0) + 2) / (count - 2)
    errors = np.sqrt(variances / count * (1 - count / population)) / told.mean()
    spreads = stdtrit(count - 2, 0.975) * errors
    return [
        Estimate(value, max(value - spread, 0), min(value + spread, 1), count)
        for value, spread in zip(values.tolist(), spreads.tolist(), strict=True)
    ]


def kappa(first: NDArray[np.int64], second: NDArray[np.int64]) -> Estimate | None:
    """Cohen's, with a bootstrap interval. None if both gave one and the same answer throughout."""
    answers, count = max(first.max(), second.max()) + 1, len(first)
    table = np.bincount(first * answers + second, minlength=answers**2)
    drawn = np.random.default_rng(0).multinomial(count, table / count, RESAMPLES)
    tables = np.vstack([table, drawn]).reshape(-1, answers, answers) / count
    chance = (tables.sum(axis=1) * tables.sum(axis=2)).sum(axis=1)
    if chance[0] > 1 - 1e-9:
        return None
    values = 1 - (1 - np.einsum("nii->n", tables)) / np.maximum(1 - chance, 1e-9)
    low, high = np.quantile(values[1:], [0.025, 0.975]).tolist()
    return Estimate(float(values[0]), low, high, count)
