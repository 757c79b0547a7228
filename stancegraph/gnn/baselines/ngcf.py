"""Neural graph collaborative filtering: layers with weights, a product term and an activation."""

import torch
from torch import Tensor
from torch.nn.functional import leaky_relu, normalize

from stancegraph.gnn.sparse import multiply
from stancegraph.gnn.wlgcn import WLGCN, Adjacency

DROPOUT = 0.1
SLOPE = 0.2


class NGCF(WLGCN):
    def __init__(
        self, shape: tuple[int, int], size: int, layer_count: int, generator: torch.Generator
    ) -> None:
        super().__init__(shape, size, layer_count, generator)
        self.generator = generator
        weights = torch.empty(layer_count, 2, size, size, device=generator.device)
        for matrix in weights.flatten(0, 1):
            torch.nn.init.xavier_uniform_(matrix, generator=generator)
        self.weights = torch.nn.Parameter(weights)

    def forward(self, adjacency: Adjacency) -> tuple[Tensor, Tensor]:
        to_users, to_hashtags = adjacency
        nodes: Tensor = self.start
        layers = [nodes]
        for of_sum, of_product in self.weights:
            users, hashtags = nodes.split(list(self.shape))
            around = torch.cat(
                [multiply(to_users, to_hashtags, hashtags), multiply(to_hashtags, to_users, users)]
            )
            nodes = leaky_relu((around + nodes) @ of_sum + (around * nodes) @ of_product, SLOPE)
            if torch.is_grad_enabled():
                stays = torch.empty_like(nodes).bernoulli_(1 - DROPOUT, generator=self.generator)
                nodes = nodes * stays / (1 - DROPOUT)
            layers.append(normalize(nodes, dim=1))
        users, hashtags = torch.cat(layers, dim=1).split(list(self.shape))
        return users, hashtags
