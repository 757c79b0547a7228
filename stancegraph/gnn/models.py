"""Every model that can be evaluated, behind one interface."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch import Tensor

from stancegraph.gnn import trainer
from stancegraph.gnn.baselines import csmf, label_propagation
from stancegraph.gnn.baselines.graph_filter import GraphFilter
from stancegraph.gnn.baselines.ngcf import NGCF
from stancegraph.gnn.inputs import SideInputs
from stancegraph.gnn.settings import TrainingSettings

Numbers = NDArray[np.int64]
USERS_PER_BLOCK = 128


@dataclass(frozen=True)
class Fitted:
    affinities: Callable[[Numbers, Numbers], Tensor]
    """Of these users for these hashtags."""
    for_all_hashtags: Callable[[Numbers], Tensor] | None
    """None for a model that ranks nothing but seeds."""
    hashtags: NDArray[np.float32] | None = None
    """Their embeddings, from a model that trains such."""


@dataclass(frozen=True)
class Job:
    counts: csr_array
    side: SideInputs
    settings: TrainingSettings
    seed: int
    device: torch.device
    report: trainer.Report = lambda _: None

    def generator(self) -> torch.Generator:
        return torch.Generator(self.device).manual_seed(self.seed)


@dataclass(frozen=True)
class Model:
    name: str
    fit: Callable[[Job], Fitted]
    settings: TrainingSettings
    """They also say which side inputs it wants."""
    cost: float
    """Roughly, in trainings of plain WLGCN."""


def wlgcn(settings: TrainingSettings) -> Model:
    graphs = settings.social + bool(settings.pathsim)
    return Model(settings.name, _trained, settings, 1 + 0.3 * graphs)


def quick_baselines(settings: TrainingSettings) -> list[Model]:
    plain = settings.plain()
    return [
        Model("Label propagation", _spread, plain, 0.03),
        Model("Graph filter", _filtered, plain, 0.1),
    ]


def full_grid(settings: TrainingSettings) -> list[Model]:
    """The rows of the paper's Tables 1 to 3, at the size and schedule of these settings."""
    plain, path = settings.plain(), settings.pathsim or "retweets"
    binary = replace(plain, weights="binary")
    variants = [replace(plain, weights=weights) for weights in ("user", "tfidf")]
    for fusion, social, pathsim, text in product(
        ("projection", "mean"), (False, True), (None, path), (False, True)
    ):
        if fusion == "projection" or social or pathsim:
            variants.append(
                replace(plain, text=text, social=social, pathsim=pathsim, fusion=fusion)
            )
    return [
        Model("Null model", _on_random_edges, plain, 0.6),
        *quick_baselines(settings),
        Model("CSMF", _factorised, replace(plain, social=True, pathsim=path), 1),
        Model("NGCF", lambda job: _trained(job, NGCF), binary, 8),
        wlgcn(binary),
        *map(wlgcn, variants),
    ]


def randomised(counts: csr_array, random: np.random.Generator) -> csr_array:
    """Each user has as many uses as before, of hashtags drawn evenly and with replacement."""
    rows = np.repeat(np.arange(counts.shape[0]), counts.sum(axis=1).round().astype(np.int64))
    columns = random.integers(counts.shape[1], size=len(rows))
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=counts.shape)


def _of_factors(users: Tensor, hashtags: Tensor) -> Fitted:
    return Fitted(
        lambda rows, columns: users[rows] @ hashtags[columns].T,
        lambda rows: users[rows] @ hashtags.T,
    )


def _trained(job: Job, network: trainer.Network | None = None) -> Fitted:
    done = trainer.train(
        job.counts, job.settings, job.seed, job.device, job.report, job.side, network
    )
    factors = (torch.tensor(rows, device=job.device) for rows in (done.users, done.hashtags))
    return replace(_of_factors(*factors), hashtags=done.hashtags)


def _on_random_edges(job: Job) -> Fitted:
    counts = randomised(job.counts, np.random.default_rng(job.seed))
    # A few hashtags, drawn often enough, leave no unused one to learn from.
    if counts.nnz == np.count_nonzero(np.diff(counts.indptr)) * counts.shape[1]:
        return _of_factors(torch.tensor(counts.toarray()), torch.eye(counts.shape[1]))
    return _trained(replace(job, counts=counts))


def _factorised(job: Job) -> Fitted:
    size = job.settings.embedding_size
    return _of_factors(*csmf.factorise(job.counts, job.side.graphs(), size, job.generator()))


def _filtered(job: Job) -> Fitted:
    scores = GraphFilter(job.counts, job.settings.embedding_size, job.generator())

    def affinities(users: Numbers, hashtags: Numbers) -> Tensor:
        found = torch.empty(len(users), len(hashtags), device=job.device)
        for start in range(0, len(users), USERS_PER_BLOCK):
            block = slice(start, start + USERS_PER_BLOCK)
            found[block] = scores(users[block])[:, hashtags]
        return found

    return Fitted(affinities, scores)


def _spread(job: Job) -> Fitted:
    return Fitted(
        lambda users, seeds: label_propagation.spread(job.counts, seeds, job.device)[users], None
    )
