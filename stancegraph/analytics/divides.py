"""The main ways in which a collection's accounts split in two, with no seeds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from scipy.sparse.linalg import svds

from stancegraph.analytics.seed_quality import FEWEST_ACCOUNTS, PURE
from stancegraph.core.traces import Traces
from stancegraph.core.usage import Usage

DIVIDES = 3
TURNING_TO = ("retweets", "mentions", "follows")
CAMPS = ("a", "b")


@dataclass(frozen=True)
class Marker:
    divide: int
    """From 1, the strongest."""
    camp: str
    hashtag: str
    purity: float
    accounts: int


def find(usage: Usage, traces: Traces, per_camp: int) -> Iterator[Marker]:
    """By the leading singular vectors of who uses which hashtags and turns to which accounts."""
    posts_by = traces.posts_by(usage.users.height)
    channels = [
        usage.counts,
        *(
            posts_by @ channel.uses
            for name, channel in traces.of_posts.items()
            if name in TURNING_TO
        ),
        *(channel.uses for name, channel in traces.of_users.items() if name in TURNING_TO),
    ]
    links = csr_array(hstack(channels) > 0, dtype=np.float64)
    links = links[:, links.sum(axis=0) >= FEWEST_ACCOUNTS]
    count = min(DIVIDES + 1, min(links.shape) - 1)
    if count < 2:
        return
    # Adding the mean degree keeps small cliques from passing for divides.
    rows, columns = (links.sum(axis=axis) + links.sum(axis=axis).mean() for axis in (1, 0))
    vectors, strengths, _ = svds(links * rows[:, None] ** -0.5 * columns**-0.5, count, rng=0)
    used = csr_array(usage.counts > 0, dtype=np.float64)
    for divide, number in enumerate(np.argsort(-strengths)[1:], start=1):
        vector = vectors[:, number]
        larger = vector * np.sign(np.sign(vector).sum() or 1) >= 0
        found = [_markers(used, usage.hashtags, camp, per_camp) for camp in (larger, ~larger)]
        for camp, markers in zip(CAMPS, found if all(found) else (), strict=False):
            yield from (Marker(divide, camp, *marker) for marker in markers)


def _markers(
    used: csr_array, names: pl.Series, camp: NDArray[np.bool_], count: int
) -> list[tuple[str, float, int]]:
    accounts, members = used.sum(axis=0), used.T @ camp
    purity = members / np.maximum(accounts, 1)
    excess = purity - members.sum() / accounts.sum()
    able = np.flatnonzero((accounts >= FEWEST_ACCOUNTS) & (purity >= PURE) & (excess > 0))
    best = able[np.argsort(-excess[able] * np.sqrt(accounts[able]), kind="stable")][:count]
    return [(names[n], float(purity[n]), int(accounts[n])) for n in best.tolist()]
