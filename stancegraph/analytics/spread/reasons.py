"""Split each user's log odds, of her likeliest side against the next, into what made them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from stancegraph.analytics.spread.network import Layer
from stancegraph.analytics.spread.rounds import Leanings
from stancegraph.analytics.spread.solution import Solution, in_own_fold

NAMED = 8
"""Of each user's features in each channel. The others are summed."""
PART = pl.Schema({"user": pl.Int32, "kind": pl.String, "name": pl.String, "log_odds": pl.Float32})


@dataclass(frozen=True)
class _Contest:
    folds: NDArray[np.int64]
    winners: NDArray[np.int64]
    rivals: NDArray[np.int64]

    def lead(self, values: NDArray[np.floating]) -> NDArray[np.floating]:
        users = np.arange(len(values))
        return values[users, self.winners] - values[users, self.rivals]


def _ranked(probabilities: NDArray[np.float64]) -> NDArray[np.int64]:
    """The likeliest side and the next."""
    return np.argsort(-probabilities, axis=-1, kind="stable")[..., :2]


def split(solution: Solution, folds: NDArray[np.int64], known: NDArray[np.int32]) -> pl.DataFrame:
    """Parts that add up to it exactly. A `known` user has just one, of that kind.

    The `kind` of any other part is a channel, or `start`, `caution` or `seeds`.
    """
    contest = _Contest(folds, *_ranked(solution.probabilities).T)
    before_seeds, after = (
        contest.lead(np.log(p + 1e-12)) for p in (solution.before_seeds, solution.probabilities)
    )
    company = contest.lead(solution.starts)
    parts = [_for_each("start", company)]
    for layer, leanings in solution.trusted:
        named, rest, whole = _of_features(layer, leanings, contest)
        parts += [named, _for_each(layer.channel, rest)]
        company = company + whole
    parts += [
        _for_each("caution", before_seeds - company),
        _for_each("seeds", after - before_seeds),
    ]
    inferred = pl.concat(parts).filter(
        ~pl.col("user").is_in(known), pl.col("log_odds").abs() > 1e-6
    )
    return pl.concat([inferred, _for_each("known", np.zeros(len(folds)))[known]])


def _of_features(
    layer: Layer, leanings: Leanings, contest: _Contest
) -> tuple[pl.DataFrame, NDArray[Any], NDArray[Any]]:
    """The strongest features, and for each user the sum of the others and of all."""
    ears, sums = layer.of_users, leanings.of_features
    count, features = len(contest.folds), ears.weights.indices
    users = np.repeat(np.arange(count), np.diff(ears.weights.indptr))
    # A fold of -1 then picks the mean.
    sums = np.concatenate([sums, sums.mean(axis=1, keepdims=True)], axis=1)
    folds = contest.folds[users]
    said = (
        sums[features, folds, contest.winners[users]] - sums[features, folds, contest.rivals[users]]
    )
    own = contest.lead(in_own_fold(leanings.of_users, contest.folds))
    moves = ears.weights.data * said - ears.echoes * own[users]

    strongest_first = np.argsort(users + 0.5 / (1 + np.abs(moves).astype(np.float64)))
    top = strongest_first[np.arange(len(users)) - ears.weights.indptr[users] < NAMED]
    whole = np.bincount(users, moves, count)
    named = pl.DataFrame(
        {"user": users[top], "name": layer.names[features[top]], "log_odds": moves[top]}
    )
    return _part(named, layer.channel), whole - np.bincount(users[top], moves[top], count), whole


def _for_each(kind: str, log_odds: NDArray[np.floating]) -> pl.DataFrame:
    return _part(pl.DataFrame({"name": None, "log_odds": log_odds}).with_row_index("user"), kind)


def _part(rows: pl.DataFrame, kind: str) -> pl.DataFrame:
    return rows.with_columns(kind=pl.lit(kind)).select(PART.names()).cast(PART)
