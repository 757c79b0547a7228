"""Groups of hashtags that WLGCN put close together."""

import warnings

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans2

from stancegraph.core.traces import Channel, ones
from stancegraph.core.usage import Usage

FEWEST_USERS = 15
"""A rarer hashtag's embedding remembers which seeds its few users had, which would spoil the test
on seed users."""
MOST_HASHTAGS = 20_000
FEWEST_HASHTAGS = 8
NAMED = 3


def of_hashtags(usage: Usage, embeddings: NDArray[np.float32], seed: int) -> Channel:
    """A row per hashtag. A theme is named after its most used ones."""
    users = usage.accounts()
    common = np.argsort(-users, kind="stable")[: min((users >= FEWEST_USERS).sum(), MOST_HASHTAGS)]
    if len(common) < FEWEST_HASHTAGS:
        return Channel(
            pl.Series([], dtype=pl.String), ones(common[:0], common[:0], (len(users), 0))
        )
    vectors = embeddings[common] / np.linalg.norm(embeddings[common], axis=1, keepdims=True)
    count = int(min(len(common) / 4, 2 * len(common) ** 0.5))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "One of the clusters is empty")
        _, themes = kmeans2(vectors, count, minit="points", rng=seed)
    names = [" ".join("#" + usage.hashtags[common[themes == n][:NAMED]]) for n in range(count)]
    return Channel(pl.Series(names), ones(common, themes, (len(users), count)))
