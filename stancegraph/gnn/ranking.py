"""Hold edges out, and measure how well a model ranks them."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

TOP = 20
VALIDATION_USERS = 2000
HELD_SHARE = 0.2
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


@torch.no_grad()
def rank(users: Tensor, hashtags: Tensor, known: csr_array, held: csr_array) -> Ranking:
    """Rank all the hashtags that each user is not known to use, and look for the held ones."""
    held_counts = np.diff(held.indptr)
    ranked = np.flatnonzero(held_counts)
    if not len(ranked):
        return Ranking(recall=0.0, ndcg=0.0, users=0)
    top = min(TOP, len(hashtags))
    block_size = max(32, SCORES_PER_BLOCK // len(hashtags))
    best = []
    for start in range(0, len(ranked), block_size):
        block = ranked[start : start + block_size]
        scores = users[torch.tensor(block, device=users.device)] @ hashtags.T
        rows, columns = torch.tensor(np.stack(known[block].tocoo().coords), device=users.device)
        scores[rows, columns] = -torch.inf
        best.append(scores.topk(top).indices)
    hits = held[np.repeat(ranked, top), torch.cat(best).cpu().numpy().ravel()].reshape(-1, top) > 0
    discounts = 1 / np.log2(np.arange(top) + 2)
    ideal = discounts.cumsum()[np.minimum(held_counts[ranked], top) - 1]
    return Ranking(
        recall=float(np.mean(hits.sum(axis=1) / held_counts[ranked])),
        ndcg=float(np.mean(hits @ discounts / ideal)),
        users=len(ranked),
    )
