"""What to hide from a model in order to test it (the WLGCN paper, section 5.3)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from stancegraph.analytics.affinity import is_decided, topic_scores
from stancegraph.analytics.seeds import SeedColumns
from stancegraph.core.traces import ones

FOLDS = 5
SILENCED_SHARE = 0.1
LEVELS = ("least active", "middle", "most active")


@dataclass(frozen=True)
class Tested:
    """Users whose side on one topic is known."""

    rows: NDArray[np.int64]
    groups: NDArray[np.str_]
    truth: NDArray[np.float64]
    """A score for each side, of which the highest is the true one."""


def silenced(
    counts: csr_array, is_author: NDArray[np.bool_], seeds: SeedColumns, fold: int, seed: int
) -> Tested:
    """A tenth of each third of the active authors, by their uses of the topic's hashtags.

    Each fold takes another tenth. Those whose own uses give no side cannot be tested.
    """
    if not seeds.has_hashtags():
        return Tested(np.zeros(0, np.int64), np.zeros(0, str), np.zeros((0, len(seeds.sides))))
    on_topic = counts[:, seeds.listed()]
    active = np.flatnonzero(is_author & (np.diff(on_topic.indptr) > 0))
    uses = on_topic[active].toarray().astype(np.float64)
    truth = topic_scores(uses, seeds)
    random = np.random.default_rng(seed)
    shuffled = random.permutation(np.flatnonzero(is_decided(truth)))
    thirds = np.array_split(shuffled[np.argsort(uses[shuffled].sum(axis=1), kind="stable")], 3)
    tenths = [
        np.array_split(random.permutation(third), round(1 / SILENCED_SHARE))[fold]
        for third in thirds
    ]
    chosen = np.concatenate(tenths)
    return Tested(active[chosen], np.repeat(LEVELS, list(map(len, tenths))), truth[chosen])


def held_edges(whole: csr_array, remaining: csr_array, fold: int, seed: int) -> csr_array:
    """This fold's fifth of the edges, as far as they remain. Nobody loses her last one."""
    in_fold = whole.copy()
    in_fold.data = np.random.default_rng(seed).permutation(whole.nnz) % FOLDS == fold
    held = csr_array(remaining.multiply(in_fold))
    held.eliminate_zeros()
    held_counts = np.diff(held.indptr)
    emptied = (held_counts == np.diff(remaining.indptr)) & (held_counts > 0)
    held.data[held.indptr[:-1][emptied]] = 0
    held.eliminate_zeros()
    return held


def pairs(
    users: NDArray[np.int64], hashtags: NDArray[np.int64], shape: tuple[int, int]
) -> csr_array:
    """Each of these users with each of these hashtags."""
    rows, columns = np.repeat(users, len(hashtags)), np.tile(hashtags, len(users))
    return ones(rows, columns, shape)
