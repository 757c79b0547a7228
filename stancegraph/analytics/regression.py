"""Predict numbers about users from their interest vectors (the hashtag tree paper, section 5)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import fdtrc

from stancegraph.analytics.measures import bootstrap

Floats = NDArray[np.float64]

FOLDS = 5
PENALTIES = np.logspace(-4, 4, 33)
"""Times the mean eigenvalue."""
BLOCK_USERS = 5_000
IMPROVED_PART = 0.1


@dataclass(frozen=True)
class Fit:
    """Each has a column per target."""

    unexplained: Floats | None
    """The sum of squares that least squares leaves. None with too few users to leave any."""
    freedom: int
    errors: Floats
    """Each user's, under a ridge regression that never saw her."""


@dataclass(frozen=True)
class Comparison:
    target: str
    users: int
    baseline_r2: float | None
    semantic_r2: float | None
    p_value: float | None
    """These three are the paper's: in sample, with the F-test of the two residual variances."""
    validated_baseline_r2: float
    validated_semantic_r2: float
    gain: float
    gain_interval: tuple[float, float]
    """Of semantic over baseline, at 95%, from resampling the users."""
    validated_unit_r2: float
    """The baseline at length 1, as the semantic vector is, but with no tree."""


@dataclass(frozen=True)
class _Moments:
    """Sums of products of a constant, the features and the targets."""

    table: Floats
    features: int

    def centred(self) -> tuple[Floats, Floats, Floats, Floats]:
        """The means, the features' eigenvalues and axes, and the targets' sums along those."""
        means = self.table[0, 1:] / self.table[0, 0]
        spread = self.table[1:, 1:] - self.table[0, 0] * np.outer(means, means)
        values, axes = np.linalg.eigh(spread[: self.features, : self.features])
        real = values > 1e-10 * max(values.max(), 1e-6)
        return (
            means,
            values[real],
            axes[:, real],
            axes[:, real].T @ spread[: self.features, self.features :],
        )

    def variation(self) -> Floats:
        targets = slice(1 + self.features, None)
        return np.diag(self.table)[targets] - self.table[0, targets] ** 2 / self.table[0, 0]


def fit(features: csr_array, targets: Floats, seed: int) -> Fit:
    users, count = features.shape
    folds = np.array_split(np.random.default_rng(seed).permutation(users), FOLDS)
    targets = targets - targets.mean(axis=0)
    tables = [_products(features[fold], targets[fold]) for fold in folds]
    whole, errors = _Moments(np.sum(tables, axis=0), count), np.zeros_like(targets)
    for fold, table in zip(folds, tables, strict=True):
        means, slopes = _ridge(_Moments(whole.table - table, count))
        errors[fold] = (
            features[fold] @ slopes - means[:count] @ slopes + means[count:] - targets[fold]
        )
    _, values, _, along = whole.centred()
    freedom = users - len(values) - 1
    unexplained = whole.variation() - (along**2 / values[:, None]).sum(axis=0)
    return Fit(np.maximum(unexplained, 1e-12) if freedom > 0 else None, freedom, errors)


def compare(
    names: Sequence[str], targets: Floats, fits: Mapping[str, Fit], seed: int
) -> list[Comparison]:
    """`fits` are for the baseline, semantic and unit vectors."""
    found, base, rich = [], fits["baseline"], fits["semantic"]
    for number, name in enumerate(names):
        squares = np.square(targets[:, number] - targets[:, number].mean())
        errors = {kind: np.square(one.errors[:, number]) for kind, one in fits.items()}
        validated = {kind: float(1 - each.sum() / squares.sum()) for kind, each in errors.items()}
        rows = np.column_stack([errors["baseline"] - errors["semantic"], squares])
        gain = bootstrap(rows, lambda means: means[0] / max(means[1], 1e-300), seed)
        in_sample: Sequence[float | None] = [None] * 3
        if base.unexplained is not None and rich.unexplained is not None:
            left = np.array([base.unexplained[number], rich.unexplained[number]])
            ratio = left[0] / base.freedom / (left[1] / rich.freedom)
            in_sample = [
                *(1 - left / squares.sum()).tolist(),
                float(fdtrc(base.freedom, rich.freedom, ratio)),
            ]
        baseline_r2, semantic_r2, p_value = in_sample
        found.append(
            Comparison(
                name,
                len(targets),
                baseline_r2,
                semantic_r2,
                p_value,
                validated["baseline"],
                validated["semantic"],
                gain.value,
                (gain.low or 0, gain.high or 0),
                validated["unit"],
            )
        )
    return found


def most_improved(interactions: csr_array, fits: Mapping[str, Fit]) -> tuple[Floats, Floats]:
    """Each hashtag's part of the other users, and of the tenth whose error falls most."""
    gains = (np.abs(fits["baseline"].errors) - np.abs(fits["semantic"].errors)).mean(axis=1)
    top, rest = np.split(
        np.argsort(-gains, kind="stable"), [max(round(IMPROVED_PART * len(gains)), 1)]
    )
    return interactions[rest].sum(axis=0) / len(rest), interactions[top].sum(axis=0) / len(top)


def _products(features: csr_array, targets: Floats) -> Floats:
    table = np.zeros((1 + features.shape[1] + targets.shape[1],) * 2)
    for start in range(0, len(targets), BLOCK_USERS):
        some = targets[start : start + BLOCK_USERS]
        rows = np.column_stack(
            [np.ones(len(some)), features[start : start + BLOCK_USERS].toarray(), some]
        )
        table += rows.T @ rows
    return table


def _ridge(moments: _Moments) -> tuple[Floats, Floats]:
    """The means and the slopes. Generalised cross-validation chooses each target's penalty.

    Each fitted parameter counts for 1.1, or with few users it would choose to fit them exactly.
    """
    means, values, axes, along = moments.centred()
    if not len(values):
        return means, np.zeros((moments.features, along.shape[1]))
    penalties = PENALTIES * values.mean()
    kept = values / (values + penalties[:, None])
    unexplained = moments.variation() - (kept * (2 - kept) / values) @ along**2
    freedom = np.maximum(moments.table[0, 0] - 1 - 1.1 * kept.sum(axis=1, keepdims=True), 1e-9)
    best = penalties[np.argmin(np.maximum(unexplained, 1e-12) / freedom**2, axis=0)]
    return means, axes @ (along / (values[:, None] + best))
