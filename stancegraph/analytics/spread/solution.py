"""Everyone's probabilities, for one weighing of the seeds."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit, softmax

from stancegraph.analytics.spread import balance, calibration, rounds
from stancegraph.analytics.spread.calibration import Calibration, Floats, Tests
from stancegraph.analytics.spread.network import Layer
from stancegraph.analytics.spread.rounds import Leanings, Web

CHANCE_GAIN = 4
"""The gain in log likelihood at which the scores are as likely to be luck as to be real.
With many stand-ins it grows with the log of their number, as in Schwarz's criterion."""
ON_TOPIC_WORTH = 0.6
"""Weights fitted to posts on the topic are too large for others. This is the usual factor, in
collections that have stand-ins of both kinds."""
MOST_SEED_USES = 4
"""A user's seeds are far from independent. Together they count as at most this many."""


@dataclass(frozen=True)
class Votes:
    """A column for each seed hashtag, and one for each side's known accounts."""

    amounts: csr_array
    sides: NDArray[np.int64]
    side_count: int

    def parts(self) -> csr_array:
        totals = self.amounts.sum(axis=1)
        return csr_array(self.amounts / np.where(totals > 0, totals, 1)[:, None])

    def labels(self) -> Floats:
        return self.parts() @ np.eye(self.side_count)[self.sides]

    def without(self, columns: NDArray[np.int64]) -> "Votes":
        kept = np.setdiff1d(np.arange(len(self.sides)), columns)
        return Votes(self.amounts[:, kept], self.sides[kept], self.side_count)


@dataclass(frozen=True)
class Solution:
    probabilities: Floats
    before_seeds: Floats
    """The same, from all but a user's own seeds."""
    starts: Floats
    """Each user's log odds before any of her features."""
    trusted: list[tuple[Layer, Leanings]]
    """The weighted leanings, whose scores add to `starts`."""
    features: NDArray[np.int64]
    """How many of each user's features these score."""
    doubts: Floats
    """The standard error of each probability, from that of the silent users' balance."""
    belief: float
    """That the scores tell the sides apart at all."""


def solve(
    web: Web,
    votes: Votes,
    is_silent: NDArray[np.bool_],
    counted: NDArray[np.bool_],
    belief: float | None = None,
) -> Solution:
    """The silent users' balance is estimated from those who are `counted`."""
    labels, stand_ins = votes.labels(), web.stand_ins
    first, last = rounds.run(web, labels)
    able = labels[stand_ins.users].any(axis=1)
    if not able.any():
        return _by_seeds_alone(labels)
    tests = Tests(
        np.concatenate([first.tests, last.tests], axis=2, dtype=np.float64)[able],
        web.stand_in_styles[able],
        votes.parts()[stand_ins.users[able]].toarray(),
        stand_ins.weights[able],
        votes.sides,
    )
    off_topic = stand_ins.is_off_topic[able]
    caution = np.average(np.where(off_topic, 1, ON_TOPIC_WORTH), weights=tests.weights)
    fitted = calibration.fit(tests, float(caution))
    if belief is None:
        blind = calibration.fit(replace(tests, scores=tests.scores[:, :, :0]))
        by_chance = max(CHANCE_GAIN, 1 + np.log(tests.weights.sum()))
        # Two seed users who are alike by luck vouch for each other, so luck counts twice.
        belief = float(expit((blind.loss - fitted.loss - by_chance) / 2))
    if belief < 0.5:
        return _by_seeds_alone(labels)

    trusted = [
        (layer, _blend(early, late, *weights))
        for layer, early, late, weights in zip(
            web.layers, first.leanings, last.leanings, fitted.weights.reshape(2, -1).T, strict=True
        )
        if weights.any()
    ]
    scores, features = np.zeros_like(labels), np.zeros(len(labels), np.int64)
    for layer, leanings in trusted:
        scores += in_own_fold(leanings.heard(layer.of_users, slice(None)), web.folds)
        features += np.diff(layer.voices.indptr)

    of_seed_users = (labels.sum(axis=0) + 0.5) / (labels.sum() + labels.shape[1] / 2)
    prior = balance.expected(of_seed_users)
    silent = balance.estimate(
        scores[is_silent & counted & (features > 0)] + fitted.biases,
        fitted,
        prior,
        on_topic=tests.weights[~off_topic].sum(),
        off_topic=tests.weights[off_topic].sum(),
    )
    shares = np.where(is_silent[:, None], silent.shares, fitted.companies)
    starts = np.log(shares) + (features > 0)[:, None] * (fitted.biases - np.log(fitted.companies))
    company = softmax(starts + scores, axis=1)
    of_silent = _sides_of_silent(fitted, silent.shares, prior)
    of_others = calibration.sides_by_company(fitted.kinship, of_seed_users)
    side = np.where(is_silent[:, None], company @ of_silent, company @ of_others)
    before_seeds = belief * side + (1 - belief) * np.where(is_silent[:, None], prior, of_seed_users)
    error = is_silent[:, None] / np.sqrt(silent.users * silent.shares * (1 - silent.shares))
    return Solution(
        softmax(np.log(before_seeds + 1e-12) + _uses(votes) @ fitted.seed_use.T, axis=1),
        before_seeds,
        starts,
        trusted,
        features,
        error * before_seeds * (1 - before_seeds),
        belief,
    )


def in_own_fold(values: NDArray[np.float32], folds: NDArray[np.int64]) -> NDArray[np.float32]:
    """A seed user's row of the fold that hid her seeds. For anyone else, the mean of all."""
    return np.where(folds[:, None] < 0, values.mean(axis=1), values[np.arange(len(folds)), folds])


def _sides_of_silent(fitted: Calibration, companies: Floats, prior: Floats) -> Floats:
    """Exceptions among the silent don't divide as those among the seed users do."""
    sides = calibration.sides_by_company(fitted.kinship, prior)
    conformity = max((np.trace(sides) - 1) / (len(prior) - 1), 0)
    wanted = conformity * (companies @ sides) + (1 - conformity) * prior
    return calibration.sides_by_company(fitted.kinship, wanted)


def _blend(early: Leanings, late: Leanings, early_weight: float, late_weight: float) -> Leanings:
    pairs = zip(vars(early).values(), vars(late).values(), strict=True)
    return Leanings(
        *(float(early_weight) * one + float(late_weight) * other for one, other in pairs)
    )


def _uses(votes: Votes) -> csr_array:
    counted = np.minimum(np.sqrt(votes.amounts.sum(axis=1)), MOST_SEED_USES)
    return csr_array(votes.parts() * counted[:, None])


def _by_seeds_alone(labels: Floats) -> Solution:
    """With nothing to check them against, seeds count for four parts in five.

    The others are all but even. The seed users' balance breaks the tie better than the alphabet.
    """
    even = 1 / labels.shape[1]
    usual = np.broadcast_to(
        even + 0.05 * (labels.sum(axis=0) / max(labels.sum(), 1) - even * labels.any()),
        labels.shape,
    )
    probabilities = np.where(labels.any(axis=1, keepdims=True), even + 0.8 * (labels - even), usual)
    features, doubts = np.zeros(len(labels), np.int64), np.zeros_like(labels)
    return Solution(probabilities, usual, np.log(usual), [], features, doubts, 0)
