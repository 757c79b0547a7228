"""Affinities with no training: two hops over the graph, plus its smoothest components."""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch import Tensor

from stancegraph.gnn.inputs import edge_weights
from stancegraph.gnn.sparse import product
from stancegraph.gnn.wlgcn import normalised_adjacency

SMOOTH_SHARE = 0.3
ITERATIONS = 6


class GraphFilter:
    """With N the normalised binary matrix, V its top right singular vectors, D the hashtags'
    degrees and r a user's row, the affinities are `r (NᵀN + 0.3 D^-½ V Vᵀ D^½)`."""

    def __init__(self, counts: csr_array, rank: int, generator: torch.Generator) -> None:
        self.device = generator.device
        self.used = edge_weights(counts, "binary")
        self.to_users, self.to_hashtags = normalised_adjacency(self.used, self.device)
        degrees = torch.tensor(self.used.sum(axis=0), device=self.device).clamp(min=1)
        self.scale = degrees.sqrt()[:, None]
        # With as many components as users, the filter would hand back each row as it is.
        shape = counts.shape[1], max(1, min(rank, min(counts.shape) // 8))
        self.basis = torch.randn(shape, generator=generator, device=self.device)
        for _ in range(ITERATIONS):
            self.basis = torch.linalg.qr(self._two_hops(self.basis)).Q.contiguous()

    def __call__(self, users: NDArray[np.int64]) -> Tensor:
        rows = torch.tensor(self.used[users].T.toarray(order="C"), device=self.device)
        smooth = self.scale * (self.basis @ (self.basis.T @ (rows / self.scale)))
        return self._two_hops(rows).add_(smooth, alpha=SMOOTH_SHARE).T

    def _two_hops(self, columns: Tensor) -> Tensor:
        return product(self.to_hashtags, product(self.to_users, columns))
