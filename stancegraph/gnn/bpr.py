"""Bayesian personalised ranking over every edge at once (the WLGCN paper, equation 7)."""

import torch
from torch import Tensor
from torch.nn.functional import softplus

from stancegraph.gnn.sparse import Pairs, pair_scores

RARE_CLASH = 0.002
"""If a smaller part of the rivals is among their users' own hashtags, none is looked for."""


def ranking_loss(used: Tensor, unused: Tensor, weights: Tensor) -> Tensor:
    """The weighted mean of -log sigmoid(used - unused)."""
    return (softplus(unused - used) * weights).sum() / weights.sum().clamp(min=1e-12)


class BPR:
    """The loss on one graph. Each call gives every edge a fresh, uniformly drawn rival hashtag.

    The rivals are drawn once, and then all moved round the hashtags by one random shift. That
    spares sorting them for the sparse products at every step.
    """

    def __init__(self, edges: Pairs, degree_damping: float, generator: torch.Generator) -> None:
        self.edges = edges
        self.generator = generator
        user_count, hashtag_count = edges.shape
        self.keys = edges.rows * hashtag_count + edges.columns
        degrees = torch.bincount(edges.rows)[edges.rows].float()
        weights = degrees**-degree_damping
        self.weights = weights / weights.sum()
        as_user = torch.bincount(edges.rows, self.weights, user_count)
        as_used = torch.bincount(edges.columns, self.weights, hashtag_count)
        self.node_weights = torch.cat([as_user, as_used + 1 / hashtag_count])
        draws = torch.empty_like(self.keys).random_(hashtag_count, generator=generator)
        keys, self.of_edge = torch.unique(edges.rows * hashtag_count + draws, return_inverse=True)
        self.rivals = Pairs(keys // hashtag_count, keys % hashtag_count, edges.shape)
        self._may_clash = bool(self.weights @ degrees > RARE_CLASH * hashtag_count)

    def loss(self, users: Tensor, hashtags: Tensor) -> Tensor:
        shift = int(self.keys.new_empty(()).random_(len(hashtags), generator=self.generator))
        return ranking_loss(
            pair_scores(self.edges, users, hashtags),
            pair_scores(self.rivals, users, hashtags.roll(-shift, 0)).index_select(0, self.of_edge),
            self.weights * self.is_unused(shift) if self._may_clash else self.weights,
        )

    @torch.no_grad()
    def penalise(self, start: Tensor, strength: float) -> None:
        """Add the gradient of half each free vector's squared length, by its part in the loss."""
        assert start.grad is not None
        start.grad.addcmul_(start, self.node_weights[:, None], value=strength)

    def is_unused(self, shift: int) -> Tensor:
        """Whether this shift gives each edge a rival that its user has not used.

        One that she has is dropped, not drawn again: a user may have used them all.
        """
        count = self.edges.shape[1]
        keys = self.rivals.rows * count + (self.rivals.columns + shift) % count
        nearest = torch.searchsorted(self.keys, keys, out_int32=True).clamp_(max=len(self.keys) - 1)
        return (self.keys.index_select(0, nearest) != keys).index_select(0, self.of_edge)
