"""The weighted light graph convolutional network (the WLGCN paper, equations 2 to 5)."""

from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from stancegraph.gnn.sparse import Pairs, product

PRETRAINED_LENGTH = 1.0

Adjacency = tuple[Tensor, Tensor]
"""The two blocks that are not empty: users by hashtags, and its transpose."""


def pairs_of(matrix: csr_array, device: torch.device) -> Pairs:
    """The stored positions of a canonical CSR matrix, in the order of its values."""
    rows, columns = (torch.tensor(axis, device=device).long() for axis in matrix.tocoo().coords)
    return Pairs(rows, columns, matrix.shape)


def normalised_adjacency(weights: csr_array, device: torch.device) -> Adjacency:
    """D^-1/2 A D^-1/2 of the bipartite graph."""
    weights.sum_duplicates()
    rows, columns = weights.tocoo().coords
    of_users, of_hashtags = (weights.sum(axis=axis, dtype=np.float64) for axis in (1, 0))
    # TF-IDF gives no weight at all to a hashtag that everyone uses.
    scaled = weights.data / np.sqrt(of_users[rows] * of_hashtags[columns]).clip(min=1e-30)
    pairs, values = pairs_of(weights, device), torch.tensor(scaled, dtype=torch.float32).to(device)
    return pairs.matrix(values), pairs.transposed_matrix(values)


def _mean_of_layers(
    adjacency: Adjacency, users: Tensor, hashtags: Tensor, layer_count: int
) -> tuple[Tensor, Tensor]:
    # Horner form, E + A(E + A(E + ...)), keeps no layer in memory.
    to_users, to_hashtags = adjacency
    totals = users, hashtags
    for _ in range(layer_count):
        totals = (
            product(to_users, totals[1]).add_(users),
            product(to_hashtags, totals[0]).add_(hashtags),
        )
    if not layer_count:
        return users.clone(), hashtags.clone()
    return totals[0].div_(layer_count + 1), totals[1].div_(layer_count + 1)


class _Propagation(torch.autograd.Function):
    """The adjacency is symmetric, so the backward pass is the forward pass on the gradient."""

    @staticmethod
    def forward(
        context: Any, adjacency: Adjacency, layer_count: int, users: Tensor, hashtags: Tensor
    ) -> tuple[Tensor, Tensor]:
        context.adjacency, context.layer_count = adjacency, layer_count
        return _mean_of_layers(adjacency, users, hashtags, layer_count)

    @staticmethod
    def backward(context: Any, users: Tensor, hashtags: Tensor) -> tuple[Tensor | None, ...]:
        gradients = _mean_of_layers(context.adjacency, users, hashtags, context.layer_count)
        return None, None, *gradients


class WLGCN(torch.nn.Module):
    """One free vector per user and hashtag, smoothed over the weighted graph between them."""

    def __init__(
        self, shape: tuple[int, int], size: int, layer_count: int, generator: torch.Generator
    ) -> None:
        super().__init__()
        self.shape = shape
        self.layer_count = layer_count
        start = torch.empty(sum(shape), size, device=generator.device)
        for block in start.split(list(shape)):
            torch.nn.init.xavier_uniform_(block, generator=generator)
        self.start = torch.nn.Parameter(start)

    @torch.no_grad()
    def start_hashtags_from(self, vectors: Tensor) -> None:
        """What all the vectors share tells no hashtag from another, so it is taken out."""
        directions = torch.nn.functional.normalize(vectors - vectors.mean(dim=0), dim=1)
        self.start[self.shape[0] :] += PRETRAINED_LENGTH * directions

    def forward(self, adjacency: Adjacency) -> tuple[Tensor, Tensor]:
        """The users' and the hashtags' embeddings, whose inner products are the affinities."""
        starts = self.start.split(list(self.shape))
        users, hashtags = _Propagation.apply(adjacency, self.layer_count, *starts)
        return users, hashtags
