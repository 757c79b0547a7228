"""The default method: spread the seeds over all that users share, and calibrate on seed users.

docs/method.md describes it. `network` links the users, `rounds` spreads the seeds, `stand_ins`
and `calibration` test and scale the scores, and `balance` fits them to the silent users.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from threadpoolctl import threadpool_limits

from stancegraph.analytics.seeds import SeedColumns
from stancegraph.analytics.spread import network, reasons, rounds, stand_ins, themes
from stancegraph.analytics.spread.solution import Solution, Votes, solve
from stancegraph.core.seeds import UNDECIDED
from stancegraph.core.traces import Traces, ones, places
from stancegraph.core.usage import Usage

SURE = 0.8
"""A stance needs this probability,"""
OWN_ODDS = 1.5
"""and the user's own evidence must have raised its odds by this factor."""
MOST_RERUNS = 6
THREADS = 2
FEW_SEED_USERS = 30
"""For each side."""


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """The products are small, and more threads would only wait for one another."""
    with threadpool_limits(limits=1, user_api="blas"):
        yield


class Spread:
    """One topic's answer. `embeddings` are the hashtags'. Results have the usage matrix's rows."""

    @_one_blas_thread()
    def __init__(
        self,
        usage: Usage,
        traces: Traces,
        embeddings: NDArray[np.float32],
        seeds: SeedColumns,
        seed: int,
    ) -> None:
        self._seeds, self._rows = seeds, usage.users.height
        # A known account that is only referred to needs a row as well.
        known = pl.Series(list(seeds.known), dtype=pl.String)
        keys = pl.concat([usage.users["key"], known]).unique(maintain_order=True)
        self._known = places(known, keys).to_numpy(), np.array([*seeds.known.values()], np.int64)
        counts = usage.counts.copy()
        counts.resize(len(keys), counts.shape[1])
        self._uses = counts[:, np.concatenate(seeds.sides)]
        self._votes = self._count_votes()
        is_seed_user = np.diff(self._votes.amounts.indptr) > 0
        self._is_silent = ~is_seed_user & (counts[:, seeds.unsided].sum(axis=1) == 0)
        self._is_author = np.pad(usage.users["author"].to_numpy(), (0, len(keys) - self._rows))

        random = np.random.default_rng(seed)
        tested = stand_ins.draw(
            traces,
            traces.having(seeds.listed()),
            is_seed_user,
            self._is_silent & self._is_author,
            random,
        )
        grouped = themes.of_hashtags(usage, embeddings, seeds.listed(), seed)
        self._web = rounds.Web(
            list(network.layers(traces, grouped, keys, seeds.listed(), tested)),
            tested,
            _deal(self._votes.labels(), random),
            _mean_styles(traces.posts_by(len(keys)), traces),
            _mean_styles(tested.posts, traces),
        )
        self._solution = self._solve(self._votes)
        self.seed_users = int(is_seed_user.sum())
        self.separates = bool(self._solution.trusted)

    @cached_property
    def probabilities(self) -> NDArray[np.float64]:
        return self._settled(self._solution.probabilities)

    @cached_property
    def evidence(self) -> NDArray[np.int64]:
        """Each user's seeds and scored features, counted once each."""
        return (self._solution.features + np.diff(self._votes.amounts.indptr))[: self._rows]

    def stances(self) -> NDArray[np.str_]:
        likeliest, top = self.probabilities.argmax(axis=1), self.probabilities.max(axis=1)
        usual = np.zeros_like(top)
        silent = (self._is_silent & self._is_author)[: self._rows]
        if silent.any():
            usual = silent * self.probabilities[silent].mean(axis=0)[likeliest]
        is_own = top * (1 - usual) >= OWN_ODDS * usual * (1 - top)
        names = np.array(list(self._seeds.topic.sides))[likeliest]
        return np.where((top >= SURE) & is_own & (self.evidence > 0), names, UNDECIDED)

    @_one_blas_thread()
    def errors(self) -> NDArray[np.float32]:
        """Standard errors that users share, by source, user and side.

        One source is the silent users' balance. The others are a jackknife over the seeds.
        """
        groups = self._seed_groups() if self.separates else []
        with ThreadPoolExecutor(THREADS) as pool:
            reruns = np.array(list(pool.map(self._without, groups)), np.float32)
        spreads = (reruns - reruns.mean(axis=0)) * (1 - 1 / len(groups)) ** 0.5 if groups else []
        return np.array([self._solution.doubts[: self._rows], *spreads], np.float32)

    def reasons(self) -> pl.DataFrame:
        parts = reasons.split(self._solution, self._web.folds, self._known[0])
        return parts.filter(pl.col("user") < self._rows)

    def channels(self) -> dict[str, float]:
        """Each channel's part in moving the silent users' scores."""
        moved = {}
        for layer, leanings in self._solution.trusted:
            scores = leanings.heard(layer.of_users, slice(None)).mean(axis=1)
            moved[layer.channel] = float(np.abs(scores[self._is_silent]).sum())
        total = sum(moved.values())
        in_order = sorted(moved, key=lambda channel: -moved[channel])
        return {channel: moved[channel] / total for channel in in_order if moved[channel]}

    def why_unanswered(self) -> str | None:
        if self.separates or not (self._is_silent & self._is_author).any():
            return None
        remedy = (
            "That may be too few to tell: add seeds, or known accounts."
            if self.seed_users < FEW_SEED_USERS * len(self._seeds.sides)
            else "The seeds may mark no camps, or camps that differ in nothing else collected."
        )
        return (
            f"The seeds separate nothing, so silent accounts are left undecided. The sides of the "
            f"{self.seed_users:,} accounts that have a seed cannot be told from the rest of what "
            f"they do. {remedy}"
        )

    def _count_votes(self) -> Votes:
        """What is known of an account overrules its hashtags."""
        rows, sides = self._known
        users, count = self._uses.shape[0], len(self._seeds.sides)
        hashtags = csr_array(self._uses * ~np.isin(np.arange(users), rows)[:, None])
        hashtags.eliminate_zeros()
        hashtags.data = np.log2(1 + hashtags.data)
        amounts = csr_array(hstack([hashtags, ones(rows, sides, (users, count))]), dtype=np.float64)
        of_hashtags = np.repeat(np.arange(count), list(map(len, self._seeds.sides)))
        votes = Votes(amounts, np.append(of_hashtags, np.arange(count)), count)
        return votes.without(len(of_hashtags) + np.setdiff1d(np.arange(count), sides))

    def _seed_groups(self) -> list[NDArray[np.int64]]:
        """Seeds to leave out together. No group has all of a side's."""
        sides, users = self._votes.sides, self._votes.amounts.sum(axis=0)
        spare = np.flatnonzero(np.bincount(sides)[sides] > 1)
        in_order = spare[np.lexsort([-users[spare], sides[spare]])]
        return [in_order[first::MOST_RERUNS] for first in range(min(len(spare), MOST_RERUNS))]

    def _solve(self, votes: Votes, belief: float | None = None) -> Solution:
        return solve(self._web, votes, self._is_silent, self._is_author, belief)

    def _without(self, seeds: NDArray[np.int64]) -> NDArray[np.float64]:
        return self._settled(
            self._solve(self._votes.without(seeds), self._solution.belief).probabilities
        )

    def _settled(self, probabilities: NDArray[np.float64]) -> NDArray[np.float64]:
        settled, (rows, sides) = probabilities.copy(), self._known
        settled[rows] = np.eye(probabilities.shape[1])[sides]
        return settled[: self._rows]


def _deal(labels: NDArray[np.float64], random: np.random.Generator) -> NDArray[np.int64]:
    """Each side's seed users go evenly into the folds."""
    users = random.permutation(np.flatnonzero(labels.any(axis=1)))
    folds = np.full(len(labels), -1)
    folds[users[np.argsort(labels[users].argmax(axis=1), kind="stable")]] = (
        np.arange(len(users)) % rounds.FOLDS
    )
    return folds


def _mean_styles(posts: csr_array, traces: Traces) -> NDArray[np.float64]:
    return posts @ traces.styles.astype(np.float64) / np.maximum(posts.sum(axis=1), 1)[:, None]
