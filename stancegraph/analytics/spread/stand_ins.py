"""Seed users cut down to what is known of a silent user, so that they can test the method."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from stancegraph.core.traces import Traces, ones

FEWEST, MOST = 2_000, 8_000
"""Where there are fewer seed users, each is cut down several times. Of more, some are drawn."""
MOST_REPEATS = 10
POSTS_FOR_REPEATS = 200_000
ENOUGH_OFF_TOPIC = 10
"""With this many users who have posts off the topic, those who have none count for half."""


@dataclass(frozen=True)
class StandIns:
    users: NDArray[np.int64]
    posts: csr_array
    """A row per stand-in, with a 1 for each post that it keeps."""
    weights: NDArray[np.float64]
    """One user's stand-ins weigh at most 1 together."""
    is_off_topic: NDArray[np.bool_]
    is_referred_to: NDArray[np.bool_]
    """Whether it keeps what others do to its user, of which quiet users get less."""


def draw(
    traces: Traces,
    on_topic: NDArray[np.bool_],
    is_seed_user: NDArray[np.bool_],
    is_silent: NDArray[np.bool_],
    random: np.random.Generator,
) -> StandIns:
    """Each keeps as many posts as a random silent user has, and only ones off the topic.

    A user with no others keeps posts on the topic, though the rest of such a post says more than
    a silent user's would. One that other seed users repeat gives the answer away, and never stays.
    """
    writers, count = traces.writers, len(is_seed_user)
    written = np.bincount(writers, minlength=count)
    is_off_topic = (np.bincount(writers[~on_topic], minlength=count) > 0) | (written == 0)
    is_copy = np.diff(traces.of_posts["copies"].uses.indptr) > 0
    usable = np.flatnonzero(~on_topic | (~is_off_topic[writers] & ~is_copy))
    available = np.bincount(writers[usable], minlength=count)

    weights = np.where(
        is_off_topic, 1, 1 / (1 + ((is_seed_user & is_off_topic).sum() / ENOUGH_OFF_TOPIC) ** 2)
    )
    able = np.flatnonzero(is_seed_user & (is_off_topic | (available > 0)) & (weights > 1e-3))
    chosen = np.sort(random.permutation(able)[:MOST])
    affordable = min(
        FEWEST // max(len(chosen), 1), POSTS_FOR_REPEATS // (available[chosen].sum() + 1)
    )
    repeats = int(np.clip(affordable, 1, MOST_REPEATS))
    users = np.tile(chosen, repeats)

    models = written[is_silent] if is_silent.any() else written
    sizes = np.minimum(available[users], np.maximum(random.choice(models, len(users)), 1))
    rows = np.repeat(np.arange(len(users)), sizes)
    # A run from a random start is a random sample, since a user's posts are in no order.
    steps = np.arange(len(rows)) + random.integers(2**31, size=len(users))[rows]
    firsts = np.cumsum(available) - available
    kept = usable[firsts[users[rows]] + steps % available[users[rows]]]
    return StandIns(
        users,
        ones(rows, kept, (len(users), len(writers))),
        weights[users] / repeats,
        is_off_topic[users],
        random.random(len(users)) * written[users] <= sizes,
    )
