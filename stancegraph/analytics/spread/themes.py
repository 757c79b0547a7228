"""Groups of less used hashtags that WLGCN put close together, so that they pool their users."""

import warnings

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans2

from stancegraph.core.traces import Channel, ones
from stancegraph.core.usage import Usage

FEWEST_USERS, MOST_USERS = 15, 100
"""A rarer hashtag's embedding is little more than its users'. A commoner one speaks for itself."""
FEWEST_HASHTAGS, MOST_HASHTAGS = 8, 20_000
NAMED = 3


def of_hashtags(
    usage: Usage, embeddings: NDArray[np.float32], listed: NDArray[np.int64], seed: int
) -> Channel:
    """A row per hashtag. A theme is named after its most used ones."""
    users = usage.accounts()
    chosen = np.setdiff1d(np.flatnonzero((users >= FEWEST_USERS) & (users <= MOST_USERS)), listed)
    chosen = chosen[np.argsort(-users[chosen], kind="stable")][:MOST_HASHTAGS]
    if len(chosen) < FEWEST_HASHTAGS:
        return Channel(usage.hashtags.clear(), ones(chosen[:0], chosen[:0], (len(users), 0)))
    # Training saw who used the seeds. Along their directions, the stand-ins' test would be none.
    directions = np.linalg.svd(embeddings[listed], full_matrices=False)[2][
        : embeddings.shape[1] // 2
    ]
    vectors = embeddings[chosen] - embeddings[chosen] @ directions.T @ directions
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12
    count = int(min(len(chosen) / 4, 2 * len(chosen) ** 0.5))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "One of the clusters is empty")
        _, themes = kmeans2(vectors, count, minit="points", rng=seed)
    names = [" ".join("#" + usage.hashtags[chosen[themes == n][:NAMED]]) for n in range(count)]
    return Channel(pl.Series(names), ones(chosen, themes, (len(users), count)))
