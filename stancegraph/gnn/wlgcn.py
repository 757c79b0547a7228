"""The weighted light graph convolutional network (the WLGCN paper, equations 2 to 5)."""

from collections.abc import Sequence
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


def normalised_adjacency(
    weights: csr_array, device: torch.device, for_training: bool = False
) -> Adjacency:
    """D^-1/2 A D^-1/2 of the bipartite graph."""
    weights.sum_duplicates()
    rows, columns = weights.tocoo().coords
    of_users, of_hashtags = (weights.sum(axis=axis, dtype=np.float64) for axis in (1, 0))
    # TF-IDF gives no weight at all to a hashtag that everyone uses.
    scaled = weights.data / np.sqrt(of_users[rows] * of_hashtags[columns]).clip(min=1e-30)
    pairs, values = pairs_of(weights, device), torch.tensor(scaled, dtype=torch.float32).to(device)
    values = pairs.for_training(values) if for_training else values
    return pairs.matrix(values), pairs.transposed_matrix(values)


def mean_of_layers(blocks: Sequence[Tensor], layer_count: int, *nodes: Tensor) -> Sequence[Tensor]:
    """Over a symmetric graph: the two blocks of a bipartite one, or one block between users."""
    return _Propagation.apply(blocks, layer_count, *nodes)


def _smooth(blocks: Sequence[Tensor], layer_count: int, nodes: Sequence[Tensor]) -> list[Tensor]:
    # Horner form, E + A(E + A(E + ...)), keeps no layer in memory.
    totals = starts = [part.to(blocks[0].dtype) / (layer_count + 1) for part in nodes]
    for _ in range(layer_count):
        totals = [
            product(block, other).add_(start)
            for block, other, start in zip(blocks, reversed(totals), starts, strict=True)
        ]
    return [total.to(nodes[0].dtype) for total in totals]


class _Propagation(torch.autograd.Function):
    """The graph is symmetric, so the backward pass is the forward pass on the gradient."""

    @staticmethod
    def forward(context: Any, blocks: Any, layer_count: int, *nodes: Tensor) -> tuple[Tensor, ...]:
        context.blocks, context.layer_count = blocks, layer_count
        return tuple(_smooth(blocks, layer_count, nodes))

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        return None, None, *_smooth(context.blocks, context.layer_count, gradients)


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
        return self.smoothed(adjacency, *self.start.split(list(self.shape)))

    def smoothed(
        self, adjacency: Adjacency, users: Tensor, hashtags: Tensor
    ) -> tuple[Tensor, Tensor]:
        users, hashtags = mean_of_layers(adjacency, self.layer_count, users, hashtags)
        return users, hashtags
