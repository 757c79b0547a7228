"""Coupled sparse matrix factorisation, as the WLGCN paper adapts it (section 5.2).

Three matrices share their factors: users by hashtags, communities by hashtags, and users by the
users that they are linked to, which stand in for attributes.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, hstack
from torch import Tensor

from stancegraph.gnn.sparse import pair_scores
from stancegraph.gnn.wlgcn import pairs_of

STEPS = 100
LEARNING_RATE = 0.03
COUPLING = 0.5
PENALTY = 0.3
"""As a part of the largest singular value. Weaker components are shrunk to nothing."""
COMMUNITY_ROUNDS = POWER_STEPS = 10


def factorise(
    counts: csr_array, graphs: list[csr_array], size: int, generator: torch.Generator
) -> tuple[Tensor, Tensor]:
    """The users' and the hashtags' factors."""
    device, user_count = generator.device, counts.shape[0]
    links = [csr_array(graph + graph.T) for graph in graphs] or [csr_array((user_count,) * 2)]
    _, community = np.unique(communities(sum(links[1:], links[0])), return_inverse=True)
    members = csr_array((np.ones(user_count), (community, np.arange(user_count))))
    opinions = _unit_rows(counts.log1p())
    means = csr_array(diags_array(1 / members.sum(axis=1)) @ members @ opinions)
    targets = [_Target(matrix, device) for matrix in (opinions, means, _unit_rows(hstack(links)))]
    factors = [
        (0.01 * torch.randn(rows, size, generator=generator, device=device)).requires_grad_()
        for rows in (*counts.shape, user_count * len(links))
    ]
    users, hashtags, attributes = factors
    shrinkage = PENALTY * _largest_singular_value(opinions)
    group = torch.tensor(community, device=device)
    sizes = torch.bincount(group)[:, None]
    optimiser = torch.optim.Adam(factors, LEARNING_RATE)
    for step in range(STEPS):
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / STEPS)
        optimiser.zero_grad()
        centres = users.new_zeros(len(sizes), size).index_add(0, group, users) / sizes
        coupled = targets[1].error(centres, hashtags) + targets[2].error(users, attributes)
        penalty = torch.stack([factor.square().sum() for factor in factors]).sum()
        (targets[0].error(users, hashtags) + COUPLING * coupled + shrinkage * penalty).backward()
        optimiser.step()
    return users.detach(), hashtags.detach()


def communities(links: csr_array) -> NDArray[np.int64]:
    """Each user takes the label that weighs most among its links, again and again.

    Its own weighs as much as its strongest link.
    """
    size = links.shape[0]
    links = csr_array(links + diags_array(links.max(axis=1).toarray().clip(min=1e-9)))
    labels = np.arange(size)
    for _ in range(COMMUNITY_ROUNDS):
        votes = links @ csr_array((np.ones(size), (np.arange(size), labels)), shape=links.shape)
        # The slight preference for low labels stops two users from swapping theirs for ever.
        votes = csr_array(votes @ diags_array(1 - np.arange(size) / (10 * size))).tocoo()
        order = np.lexsort((-votes.data, votes.row))
        labels = votes.col[order][np.searchsorted(votes.row[order], np.arange(size))]
    return labels.astype(np.int64)


class _Target:
    def __init__(self, matrix: csr_array, device: torch.device) -> None:
        matrix.sum_duplicates()
        self.pairs = pairs_of(matrix, device)
        self.values = torch.tensor(matrix.data, dtype=torch.float32, device=device)

    def error(self, left: Tensor, right: Tensor) -> Tensor:
        """The squared error over every cell, the empty ones included, without forming them."""
        stored = self.values.square().sum() - 2 * self.values @ pair_scores(self.pairs, left, right)
        return stored + ((left.T @ left) * (right.T @ right)).sum()


def _largest_singular_value(matrix: csr_array) -> float:
    vector = np.ones(matrix.shape[1])
    for _ in range(POWER_STEPS):
        vector = matrix.T @ (matrix @ vector)
        vector /= np.linalg.norm(vector)
    return float(np.linalg.norm(matrix @ vector))


def _unit_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1))
    return csr_array(diags_array(1 / np.maximum(lengths, 1e-12)) @ matrix)
