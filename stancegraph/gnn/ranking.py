"""Hold edges out, and measure how well a model ranks them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch import Tensor

TOP = 20
VALIDATION_USERS = 2000
HELD_SHARE = 0.2
GROUP = 64
SCORES_PER_BLOCK = 4_000_000


@dataclass(frozen=True)
class Ranking:
    """Means over the users who have a held-out edge, at the top 20."""

    recall: float
    ndcg: float
    users: int


def hold_out(weights: csr_array, random: np.random.Generator) -> tuple[csr_array, csr_array]:
    """Split into kept and held edges: a fifth of the edges of a sample of users is held.

    Every user and every hashtag keeps an edge, since nothing could rank one that had none.
    """
    edges = weights.tocoo()
    order = random.permutation(edges.nnz)
    rows, columns = edges.row[order], edges.col[order]
    spare = np.ones(edges.nnz, dtype=bool)
    for nodes in (rows, columns):
        spare[np.unique(nodes, return_index=True)[1]] = False
    users = random.permutation(np.unique(rows[spare]))[:VALIDATION_USERS]
    candidates = np.flatnonzero(spare & np.isin(rows, users))
    candidates = candidates[np.argsort(rows[candidates], kind="stable")]
    owners = rows[candidates]
    place = np.arange(len(owners)) - np.searchsorted(owners, owners)
    quota = np.ceil(HELD_SHARE * np.diff(weights.indptr))
    chosen = order[candidates[place < quota[owners]]]
    held = csr_array((edges.data[chosen], (edges.row[chosen], edges.col[chosen])), weights.shape)
    return weights - held, held


def rank(users: Tensor, hashtags: Tensor, known: csr_array, held: csr_array) -> Ranking:
    """Rank all the hashtags that each user is not known to use, and look for the held ones."""
    measures = rank_each(lambda rows: users[rows] @ hashtags.T, known, held)
    if not (count := len(measures["users"])):
        return Ranking(recall=0.0, ndcg=0.0, users=0)
    return Ranking(float(measures["recall"].mean()), float(measures["ndcg"].mean()), count)


@torch.no_grad()
def rank_each(
    affinities: Callable[[NDArray[np.int64]], Tensor], known: csr_array, held: csr_array
) -> dict[str, NDArray[Any]]:
    """The `users` who have a held edge, and the `recall`, `ndcg` and `ap` of each at the top 20."""
    ranked = np.flatnonzero(np.diff(held.indptr))
    top = min(TOP, held.shape[1])
    block_size = max(128, SCORES_PER_BLOCK // held.shape[1])
    hits = np.zeros((len(ranked), top), bool)
    for start in range(0, len(ranked), block_size):
        block = ranked[start : start + block_size]
        scores = affinities(block).contiguous()
        rows, columns = torch.tensor(np.stack(known[block].tocoo().coords), device=scores.device)
        scores[rows, columns] = -torch.inf
        best = _best(scores, top).cpu().numpy().ravel()
        hits[start : start + block_size] = held[np.repeat(block, top), best].reshape(-1, top) > 0
    held_counts = np.diff(held.indptr)[ranked]
    findable, places = np.minimum(held_counts, top), np.arange(1, top + 1)
    discounts = 1 / np.log2(places + 1)
    return {
        "users": ranked,
        "recall": hits.sum(axis=1) / held_counts,
        "ndcg": hits @ discounts / discounts.cumsum()[findable - 1],
        "ap": (hits * hits.cumsum(axis=1) / places).sum(axis=1) / findable,
    }


def _best(scores: Tensor, top: int) -> Tensor:
    """Each row's best columns. They lie in its best groups, whose maxima are quicker to find."""
    rows, count = scores.shape
    if (width := count // GROUP) < 10 * top:
        return scores.topk(top).indices
    groups = scores[:, : GROUP * width].view(rows, GROUP, width).amax(dim=1).topk(top).indices
    columns = torch.arange(count, device=scores.device)
    members = (groups[:, :, None] + width * columns[:GROUP]).flatten(1)
    candidates = torch.cat([members, columns[GROUP * width :].expand(rows, -1)], dim=1)
    return candidates.gather(1, scores.gather(1, candidates).topk(top).indices)
