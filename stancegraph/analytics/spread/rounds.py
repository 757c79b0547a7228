"""Pass leanings from users to features and back.

The seed users are dealt into folds, and the whole thing runs once for each, with that fold's
seeds hidden. Arrays of leanings have the axes user or feature, fold, and side.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import nnls
from scipy.special import softmax

from stancegraph.analytics.spread.network import Array, Ears, Layer
from stancegraph.analytics.spread.stand_ins import StandIns

FOLDS = 5
ROUNDS = 4
"""More would drift from the topic to the collection's main divide."""
SEED_PULL = 2
"""The log odds that her seeds add to a user's side between rounds."""
DOUBTING_USERS = 10
"""Channel weights shrink as if this many more seed users had shown nothing."""


@dataclass(frozen=True)
class Web:
    """All that stays the same when the seeds are weighed anew."""

    layers: list[Layer]
    stand_ins: StandIns
    folds: NDArray[np.int64]
    """Each seed user's, and -1 for the others."""
    styles: NDArray[np.float64]
    stand_in_styles: NDArray[np.float64]


@dataclass(frozen=True)
class Leanings:
    """One channel's, in one round."""

    of_users: Array
    of_features: Array
    """Sums over their users."""

    def heard(self, ears: Ears, users: NDArray[np.int64] | slice) -> Array:
        """What the other users of her features say of each."""
        own = self.of_users[users]
        summed = ears.weights @ self.of_features.reshape(len(self.of_features), -1)
        return summed.reshape(own.shape) - ears.total_echoes[:, None, None] * own


@dataclass(frozen=True)
class Round:
    leanings: list[Leanings]
    tests: Array
    """By stand-in, side and channel: the score in the fold that hid its seeds."""


def run(web: Web, labels: NDArray[np.float64]) -> tuple[Round, Round]:
    """The first round, which is closest to the seeds, and the last, which reaches furthest.

    `labels` has each user's seeds by side, summing to 1 or to 0.
    """
    is_shown = labels.any(axis=1, keepdims=True) & (web.folds[:, None] != np.arange(FOLDS))
    shown = (labels[:, None, :] * is_shown[:, :, None]).astype(np.float32)
    first = last = _round(web, shown, is_shown)
    for _ in range(ROUNDS - 1):
        scores = SEED_PULL * shown
        for layer, leanings, weight in zip(
            web.layers, last.leanings, _trust(web, last, labels), strict=True
        ):
            if weight:
                scores += weight * labels.shape[1] * leanings.heard(layer.of_users, slice(None))
        last = _round(web, softmax(scores, axis=2), np.ones((len(labels), 1), bool))
    return first, last


def _round(web: Web, beliefs: Array, speaks: NDArray[np.bool_]) -> Round:
    sides, users = beliefs.shape[2], web.stand_ins.users
    totals = beliefs.sum(axis=(0, 1)) + 1
    relative = beliefs / (sides * totals / totals.sum())
    relative -= relative.mean(axis=2, keepdims=True)
    leanings, tests = [], np.zeros((len(users), sides, len(web.layers)), np.float32)
    for number, layer in enumerate(web.layers):
        of_users = _unexpected(relative, web.styles, speaks * layer.loudness[:, None])
        of_features = layer.voices.T @ of_users.reshape(len(of_users), -1)
        leanings.append(Leanings(of_users, of_features.reshape(-1, FOLDS, sides)))
        heard = leanings[-1].heard(layer.of_stand_ins, users)
        tests[:, :, number] = heard[np.arange(len(users)), web.folds[users]]
    return Round(leanings, tests)


def _unexpected(values: Array, styles: NDArray[np.float64], weights: NDArray[np.floating]) -> Array:
    """What is left after a weighted regression on style, with weights for all folds or for each.

    So a feature that everyone has leans nowhere, nor does one that only marks a way of posting.
    """
    if weights.shape[1] > 1:
        each = [_unexpected(values[:, [n]], styles, weights[:, [n]]) for n in range(FOLDS)]
        return np.concatenate(each, axis=1)
    flat, terms = values.reshape(len(values), -1), np.column_stack([np.ones(len(styles)), styles])
    weighted = terms * weights
    # One user's worth of doubt keeps a style that few have from explaining them away.
    doubt = np.diag([0, *[1] * styles.shape[1]]) * weights.sum() / max(np.count_nonzero(weights), 1)
    slopes = np.linalg.lstsq(weighted.T @ terms + doubt / 4, weighted.T.astype(np.float32) @ flat)[
        0
    ]
    left = flat - terms.astype(np.float32) @ slopes.astype(np.float32)
    return (left * (weights > 0)).reshape(values.shape)


def _trust(web: Web, done: Round, labels: NDArray[np.float64]) -> list[float]:
    """The channels' weights that best predict the stand-ins' hidden seeds. None is negative."""
    wanted = labels[web.stand_ins.users]
    weights = web.stand_ins.weights * wanted.any(axis=1)
    if not weights.any() or not web.layers:
        return [0.0] * len(web.layers)
    both = np.concatenate([done.tests, wanted[:, :, None]], axis=2, dtype=np.float32)
    left = _unexpected(both, web.stand_in_styles, weights[:, None]) * weights[:, None, None] ** 0.5
    scores, target = left[:, :, :-1].reshape(-1, len(web.layers)), left[:, :, -1].ravel()
    scales = np.sqrt(np.square(scores).sum(axis=0) / weights.sum() / labels.shape[1]) + 1e-6
    doubt = DOUBTING_USERS**0.5 * np.eye(len(scales))
    found = nnls(np.vstack([scores / scales, doubt]), np.append(target, np.zeros(len(scales))))[0]
    return list(map(float, found / scales))
