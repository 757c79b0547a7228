"""Bayesian personalised ranking over every edge at once (the WLGCN paper, equation 7)."""

import torch
from torch import Tensor
from torch.nn.functional import softplus

from stancegraph.gnn.sparse import Pairs, pair_scores


def ranking_loss(used: Tensor, unused: Tensor, weights: Tensor) -> Tensor:
    """The weighted mean of -log sigmoid(used - unused)."""
    return (softplus(unused - used) * weights).sum() / weights.sum().clamp(min=1e-12)


class BPR:
    """The loss on one graph. Each call draws a fresh unused hashtag for every edge."""

    def __init__(self, edges: Pairs, degree_damping: float, generator: torch.Generator) -> None:
        self.edges = edges
        self.generator = generator
        user_count, hashtag_count = edges.shape
        self.row_starts = edges.rows * hashtag_count
        self.keys = self.row_starts + edges.columns
        weights = torch.bincount(edges.rows)[edges.rows].float() ** -degree_damping
        self.weights = weights / weights.sum()
        as_user = torch.bincount(edges.rows, self.weights, user_count)
        as_used = torch.bincount(edges.columns, self.weights, hashtag_count)
        self.node_weights = torch.cat([as_user, as_used + 1 / hashtag_count])

    def loss(self, users: Tensor, hashtags: Tensor) -> Tensor:
        drawn, of_edge, is_unused = self.draw()
        return ranking_loss(
            pair_scores(self.edges, users, hashtags),
            pair_scores(drawn, users, hashtags).index_select(0, of_edge),
            self.weights * is_unused,
        )

    def penalty(self, start: Tensor) -> Tensor:
        """Half the squared length of the free vectors, each by its expected part in the loss."""
        return self.node_weights @ torch.linalg.vector_norm(start, dim=1).square() / 2

    def draw(self) -> tuple[Pairs, Tensor, Tensor]:
        """The distinct drawn pairs, each edge's place among them, and whether it is unused.

        A draw that hits a used hashtag is dropped, not repeated: a user may have used them all.
        """
        hashtag_count = self.edges.shape[1]
        draws = torch.empty_like(self.keys).random_(hashtag_count, generator=self.generator)
        keys, of_edge = torch.unique(draws + self.row_starts, return_inverse=True)
        nearest = torch.searchsorted(self.keys, keys).clamp_(max=len(self.keys) - 1)
        is_unused = self.keys.index_select(0, nearest) != keys
        rows = keys // hashtag_count
        drawn = Pairs(rows, keys - rows * hashtag_count, self.edges.shape)
        return drawn, of_edge, is_unused.index_select(0, of_edge)
