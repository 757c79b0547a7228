"""The links between hashtags and each user's interests (the hashtag tree paper, section 4).

Hashtags are numbered from the one with the most users, and users are rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array

from stancegraph.core.trees import USUAL_HASHTAGS

Numbers = NDArray[np.int64]
KEPT_BY_CUTOFF = 0.05
DOUBTING_USERS = 4
BLOCK_USERS = 10_000


@dataclass(frozen=True)
class Links:
    first: Numbers
    second: Numbers
    users: Numbers

    def of(self, chosen: NDArray[np.bool_] | Numbers) -> "Links":
        return Links(self.first[chosen], self.second[chosen], self.users[chosen])


def trendy(uses: NDArray[np.floating], top: int | None) -> Numbers:
    """The columns of the most used hashtags. A tie at the edge goes by name."""
    count = top or min(int((uses >= uses[uses > 0].mean()).sum()), USUAL_HASHTAGS)
    return np.argsort(-uses, kind="stable")[: min(count, np.count_nonzero(uses))]


def weights(links: Links, interactions: csr_array, weighting: str) -> NDArray[np.float64]:
    """A hub shares many users with every hashtag, but correlates with none.

    A correlation that rests on few users counts for less, and on one for nothing.
    """
    if weighting == "users":
        return links.users.astype(np.float64)
    count = np.count_nonzero(np.diff(interactions.indptr))
    parts = np.bincount(interactions.indices, minlength=interactions.shape[1]) / count
    one, other = parts[links.first], parts[links.second]
    spread = np.sqrt(one * (1 - one) * other * (1 - other))
    correlations = np.divide(
        links.users / count - one * other, spread, out=np.zeros(len(one)), where=spread > 0
    )
    return correlations * (links.users - 1) / (links.users + DOUBTING_USERS)


def ranks(links: Links, strengths: NDArray[np.float64]) -> Numbers:
    """From 1, the weakest. With no ties left, there is just one maximum spanning tree.

    Of equal links, that between more popular hashtags is the stronger.
    """
    found = np.empty(len(strengths), np.int64)
    found[np.lexsort([-links.second, -links.first, strengths])] = np.arange(1, len(found) + 1)
    return found


def kept(
    links: Links,
    strengths: NDArray[np.float64],
    parents: Numbers,
    pruning: str,
    cutoff: float | None,
) -> NDArray[np.bool_]:
    if pruning == "tree":
        return _is_spanning(links, parents)
    if pruning == "none" or not len(strengths):
        return np.ones(len(strengths), bool)
    return strengths >= (np.quantile(strengths, 1 - KEPT_BY_CUTOFF) if cutoff is None else cutoff)


def downwards(links: Links, parents: Numbers) -> Links:
    """The tree's links, from parent to child."""
    spanning = links.of(_is_spanning(links, parents))
    children = np.where(parents[spanning.first] == spanning.second, spanning.first, spanning.second)
    return Links(parents[children], children, spanning.users)


def numbered(communities: Numbers) -> Numbers:
    """From 1 by size, and then by their most popular hashtag."""
    _, firsts, each, sizes = np.unique(
        communities, return_index=True, return_inverse=True, return_counts=True
    )
    return np.argsort(np.lexsort([firsts, -sizes]))[each] + 1


def relatedness(links: Links, interactions: csr_array) -> csr_array:
    """Row t is the paper's a_t: 1 for t, and for each neighbour its part of t's users."""
    count = interactions.shape[1]
    shared = csr_array((links.users, (links.first, links.second)), shape=(count, count))
    users = np.maximum(np.bincount(interactions.indices, minlength=count), 1)
    return csr_array((shared + shared.T) / users[:, None] + eye_array(count), dtype=np.float32)


def vectors(interactions: csr_array, related: csr_array, kind: str) -> Iterator[csr_array]:
    """For a block of users at a time. A `unit` vector is the baseline at length 1."""
    for start in range(0, interactions.shape[0], BLOCK_USERS):
        rows = interactions[start : start + BLOCK_USERS].astype(np.float32)
        rows = rows @ related if kind == "semantic" else rows
        lengths = rows.sum(axis=1) if kind == "baseline" else np.sqrt(rows.power(2).sum(axis=1))
        rows.data /= np.repeat(lengths, np.diff(rows.indptr))
        yield rows


def _is_spanning(links: Links, parents: Numbers) -> NDArray[np.bool_]:
    return (parents[links.first] == links.second) | (parents[links.second] == links.first)
