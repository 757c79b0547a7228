"""Train WLGCN for as long as it keeps ranking held-out edges better, then finish on all edges."""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch import Tensor

from stancegraph.errors import InputError
from stancegraph.gnn.bpr import BPR
from stancegraph.gnn.fusion import FusedWLGCN
from stancegraph.gnn.inputs import SideInputs, edge_weights
from stancegraph.gnn.ranking import Ranking, hold_out, rank
from stancegraph.gnn.settings import TrainingSettings
from stancegraph.gnn.wlgcn import WLGCN, normalised_adjacency, pairs_of

MOST_REGULARISATION = 0.03
"""Much more would shrink every embedding to nothing, whatever the graph."""

LAYER_RATE_SHARE = 0.03
"""A layer's weights move every embedding at once, so they take smaller steps."""
RANKED_HASHTAGS = 50_000
"""Validation takes the most used. Ranking a long tail costs as much as several steps."""
NO_SIDE_INPUTS = SideInputs()

Report = Callable[[str], None]
Network = Callable[[tuple[int, int], int, int, torch.Generator], WLGCN]


@dataclass(frozen=True)
class Trained:
    users: NDArray[np.float32]
    hashtags: NDArray[np.float32]
    search_steps: int
    """The steps without the validation edges that were kept."""
    final_steps: int
    """The steps on all edges that followed."""
    validation: Ranking | None
    """The ranking that ended the search. None if no edge could be held out."""


def train(
    counts: csr_array,
    settings: TrainingSettings,
    seed: int,
    device: torch.device,
    report: Report = lambda _: None,
    side: SideInputs = NO_SIDE_INPUTS,
    network: Network | None = None,
) -> Trained:
    """Learn embeddings from a user-by-hashtag matrix of counts. A user with none gets zeros.

    `network` is a baseline to train in the same way, in place of WLGCN.
    """
    tagging = np.flatnonzero(np.diff(counts.indptr))
    weights = counts[tagging].astype(np.float32)
    weights.sum_duplicates()
    if weights.nnz == math.prod(weights.shape):
        raise InputError(
            "There is nothing to contrast: every account with a hashtag used all of them. "
            "Load posts with a wider range of hashtags."
        )
    generator = torch.Generator(device).manual_seed(seed)
    sizes = weights.shape, settings.embedding_size, settings.layer_count, generator
    if graphs := side.of_users(tagging).graphs():
        model: WLGCN = FusedWLGCN(*sizes, graphs, projects=settings.fusion == "projection")
    else:
        model = (network or WLGCN)(*sizes)
    if side.text is not None:
        model.start_hashtags_from(torch.tensor(side.text, device=device))
    fit = _Fit(model, weights.nnz, settings, generator)
    kept, held = hold_out(weights, np.random.default_rng(seed))
    search_steps, validation = 0, None
    if held.nnz:
        search = _Search(fit, kept, held, report)
        for learning_rate in settings.learning_rates:
            search.until_plateau(learning_rate)
        search_steps, validation = search.steps, search.best

    fit.use(weights)
    wanted = round(settings.final_share * search_steps)
    final_steps = max(
        settings.min_final_steps, min(wanted, settings.most_final_edges // weights.nnz)
    )
    for done in range(final_steps):
        fit.step(settings.learning_rates[-1] * (1 - done / final_steps))
        report(f"finishing on all edges, step {done + 1} of {final_steps}")
    learnt, hashtags = (block.cpu().numpy() for block in fit.embeddings())
    users = np.zeros((counts.shape[0], learnt.shape[1]), np.float32)
    users[tagging] = learnt
    return Trained(users, hashtags, search_steps, final_steps, validation)


class _Fit:
    """A model with its optimiser. Every step takes all edges, as propagation costs the same."""

    def __init__(
        self, model: WLGCN, edges: int, settings: TrainingSettings, generator: torch.Generator
    ) -> None:
        self.model, self.settings, self.generator = model, settings, generator
        self.steps_taken = 0
        layers = [weights for weights in model.parameters() if weights is not model.start]
        # Gradients over all edges have little noise to average, so Adam's memory is short. As
        # means over millions of edges, they are also too small for its usual epsilon.
        self.optimiser = torch.optim.Adam(
            [{"params": [model.start]}, {"params": layers}], betas=(0.7, 0.9), eps=1e-12, fused=True
        )
        self.regularisation = min(settings.prior_strength / edges, MOST_REGULARISATION)

    def use(self, weights: csr_array) -> None:
        device = self.generator.device
        self.adjacency = normalised_adjacency(
            edge_weights(weights, self.settings.weights), device, for_training=True
        )
        self.bpr = BPR(pairs_of(weights, device), self.settings.degree_damping, self.generator)

    def step(self, learning_rate: float) -> None:
        for group, share in zip(self.optimiser.param_groups, (1, LAYER_RATE_SHARE), strict=True):
            group["lr"] = learning_rate * share
        self.optimiser.zero_grad()
        self.bpr.loss(*self.model(self.adjacency)).backward()
        self.bpr.penalise(self.model.start, self.regularisation)
        self.optimiser.step()
        self.steps_taken += 1

    @torch.no_grad()
    def embeddings(self) -> tuple[Tensor, Tensor]:
        return self.model.forward(self.adjacency)


class _Search:
    """Steps without the held edges, which remembers the model that ranked them best."""

    def __init__(self, fit: _Fit, kept: csr_array, held: csr_array, report: Report) -> None:
        by_use = np.argsort(-np.bincount(kept.indices, minlength=kept.shape[1]), kind="stable")
        self.ranked = np.sort(by_use[:RANKED_HASHTAGS])
        self.kept, self.held = kept[:, self.ranked], held[:, self.ranked]
        self.fit, self.report = fit, report
        self.steps = 0
        self.best = Ranking(recall=0.0, ndcg=-math.inf, users=0)
        fit.use(kept)

    def until_plateau(self, learning_rate: float) -> None:
        """Step until validation nDCG stops rising, then go back to the best model so far."""
        fit, settings, steps = self.fit, self.fit.settings, self.steps
        best_so_far = [self.best.ndcg]
        while steps < settings.max_steps:
            for _ in range(settings.check_every):
                fit.step(learning_rate)
            steps += settings.check_every
            users, hashtags = fit.embeddings()
            ranking = rank(users, hashtags[self.ranked], self.kept, self.held)
            self.report(f"step {fit.steps_taken}, validation nDCG {ranking.ndcg:.3f}")
            if ranking.ndcg >= self.best.ndcg:
                self.best, self.steps = ranking, steps
                self._state = copy.deepcopy(fit.model.state_dict())
            best_so_far.append(self.best.ndcg)
            earlier = best_so_far[: -settings.patience]
            if earlier and self.best.ndcg <= earlier[-1] * (1 + settings.min_gain):
                break
        fit.model.load_state_dict(self._state)
