"""Unlisted hashtags that are on a topic, and whose they are."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from stancegraph.analytics.measures import wilson
from stancegraph.analytics.seed_quality import FEWEST_ACCOUNTS
from stancegraph.analytics.seeds import SeedColumns
from stancegraph.core.traces import Traces, ones
from stancegraph.core.usage import Usage

CLOSE = 0.25
OWN_PART, OWN_ODDS = 0.7, 2
"""A hashtag is a side's if that side has this part of its users, and its odds raised this much."""
UNSEEN_POSTS = 5


@dataclass(frozen=True)
class Related:
    hashtag: str
    side: str | None
    """None if it makes no camp."""
    purity: float | None
    """The part of its accounts that is on their commonest side."""
    closeness: float
    """How much more often than usual its posts are on the topic, from 0 to 1."""
    accounts: int
    silent: int
    """The authors among them who now count as silent."""


def find(
    usage: Usage,
    traces: Traces,
    seeds: SeedColumns,
    probabilities: NDArray[np.float64],
    placed: NDArray[np.bool_],
) -> list[Related]:
    """The most telling first. Only the users who are `placed` count towards a hashtag's side."""
    listed, accounts = seeds.listed(), usage.accounts()
    closeness = _closeness(traces, _on_topic(traces, traces.having(listed)), usage.users.height)
    closeness[listed] = 0
    close = np.flatnonzero((closeness >= CLOSE) & (accounts >= FEWEST_ACCOUNTS))
    close = close[np.argsort(-closeness[close] * np.sqrt(accounts[close]), kind="stable")]
    users = csr_array(usage.counts[:, close].T > 0, dtype=np.float64)
    is_silent = usage.users["author"].to_numpy() & (usage.counts[:, listed].sum(axis=1) == 0)
    usual, sides = probabilities.mean(axis=0), list(seeds.topic.sides)
    related = []
    for column, split, silent in zip(
        close.tolist(), users @ (probabilities * placed[:, None]), users @ is_silent, strict=True
    ):
        top, enough = int(split.argmax()), split.sum() >= FEWEST_ACCOUNTS - 0.5
        purity = float(split[top] / split.sum()) if enough else 0
        is_own = purity >= OWN_PART and purity * (1 - usual[top]) >= OWN_ODDS * usual[top] * (
            1 - purity
        )
        related.append(
            Related(
                usage.hashtags[column],
                sides[top] if is_own else None,
                purity or None,
                float(closeness[column]),
                int(accounts[column]),
                int(silent),
            )
        )
    return related


def _on_topic(traces: Traces, has_seed: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Posts with a listed hashtag, and those whose words are as typical of such posts as most."""
    words = traces.of_posts["words"].uses
    lengths = np.diff(words.indptr)
    if not (has_seed & (lengths > 0)).any():
        return has_seed
    usual, posts, with_seed = has_seed.mean(), words.sum(axis=0), words.T @ has_seed.astype(float)

    def typicality(own: int) -> NDArray[np.float64]:
        rates = (np.maximum(with_seed - own, 0) + usual * UNSEEN_POSTS) / (
            posts - own + UNSEEN_POSTS
        )
        return words @ np.log(rates / usual) / (lengths + 2)

    bar = np.median(typicality(own=1)[has_seed & (lengths > 0)])
    return has_seed | (typicality(own=0) > max(bar, 0))


def _closeness(traces: Traces, on_topic: NDArray[np.bool_], users: int) -> NDArray[np.float64]:
    """Each account counts once, and few accounts give a cautious figure."""
    uses = traces.of_posts["hashtags"].uses
    posts = traces.posts_by(users) @ uses
    posts.data = 1 / posts.data
    topical = np.flatnonzero(on_topic)
    hits = (ones(traces.writers[topical], topical, (users, len(on_topic))) @ uses).multiply(posts)
    accounts = np.maximum(np.bincount(posts.indices, minlength=uses.shape[1]), 1)
    least, _ = wilson(np.minimum(hits.sum(axis=0) / accounts, 1), accounts)
    usual = hits.sum() / accounts.sum()
    return (least - usual) / max(1 - usual, 1e-9)
