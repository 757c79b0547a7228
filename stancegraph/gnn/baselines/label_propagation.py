"""Spread each seed hashtag's label over the graph of users and hashtags."""

import warnings

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import block_array, csr_array
from torch import Tensor

from stancegraph.gnn.wlgcn import normalised_adjacency

ROUNDS = 20
ALPHA = 0.9


def spread(counts: csr_array, seeds: NDArray[np.int64], device: torch.device) -> Tensor:
    """A column per seed that sums to 1 over the users, so that popularity wins nobody."""
    user_count = counts.shape[0]
    graph = csr_array(block_array([[None, counts], [counts.T, None]]))
    adjacency, _ = normalised_adjacency(graph, device)
    labels = torch.zeros(graph.shape[0], len(seeds), device=device)
    labels[user_count + seeds, np.arange(len(seeds))] = 1
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sparse|`torch.jit.script` is deprecated")
        from torch_geometric.nn import LabelPropagation

        # Giving any edge weights says that the matrix is already normalised.
        nodes = LabelPropagation(ROUNDS, ALPHA)(labels, adjacency, edge_weight=adjacency.values())
    users = nodes[:user_count]
    return users / users.sum(dim=0).clamp(min=1e-30)
