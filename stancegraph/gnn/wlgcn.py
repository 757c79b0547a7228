"""The weighted light graph convolutional network (the WLGCN paper, equations 2 to 5)."""

from typing import Any

import numpy as np
import torch
from scipy.sparse import block_array, csr_array
from torch import Tensor

from stancegraph.gnn.sparse import Pairs


def pairs_of(matrix: csr_array, device: torch.device) -> Pairs:
    """The stored positions of a canonical CSR matrix, in the order of its values."""
    rows, columns = (torch.tensor(axis, device=device).long() for axis in matrix.tocoo().coords)
    return Pairs(rows, columns, matrix.shape)


def normalised_adjacency(weights: csr_array, device: torch.device) -> Tensor:
    """D^-1/2 A D^-1/2 of the bipartite graph, users first."""
    adjacency = block_array([[None, weights], [weights.T, None]], format="csr", dtype=np.float64)
    adjacency.sort_indices()
    degrees = adjacency.sum(axis=1)
    rows, columns = adjacency.tocoo().coords
    values = adjacency.data / np.sqrt(degrees[rows] * degrees[columns])
    return pairs_of(adjacency, device).matrix(torch.tensor(values, device=device).float())


def _mean_of_layers(adjacency: Tensor, start: Tensor, layer_count: int) -> Tensor:
    # Horner form, E + A(E + A(E + ...)), keeps no layer in memory.
    share = start / (layer_count + 1)
    total = share
    for _ in range(layer_count):
        total = share.clone().addmm_(adjacency, total)
    return total


class _Propagation(torch.autograd.Function):
    """The adjacency is symmetric, so the backward pass is the forward pass on the gradient."""

    @staticmethod
    def forward(context: Any, adjacency: Tensor, start: Tensor, layer_count: int) -> Tensor:
        context.adjacency, context.layer_count = adjacency, layer_count
        return _mean_of_layers(adjacency, start, layer_count)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor, None]:
        return None, _mean_of_layers(context.adjacency, gradient, context.layer_count), None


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

    def forward(self, adjacency: Tensor) -> tuple[Tensor, Tensor]:
        """The users' and the hashtags' embeddings, whose inner products are the affinities."""
        embeddings = _Propagation.apply(adjacency, self.start, self.layer_count)
        users, hashtags = embeddings.split(list(self.shape))
        return users, hashtags
