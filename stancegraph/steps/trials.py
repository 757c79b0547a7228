"""Fit models with something hidden, and keep what they predict, so that a long grid resumes."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array

from stancegraph.analytics import evaluation, holdout
from stancegraph.analytics.affinity import evidence
from stancegraph.analytics.holdout import Tested
from stancegraph.analytics.seeds import SeedColumns
from stancegraph.analytics.spread import Spread
from stancegraph.errors import InputError
from stancegraph.files import replacing
from stancegraph.gnn.models import Fitted, Job, Model
from stancegraph.gnn.ranking import rank_each
from stancegraph.graph import reader, runs
from stancegraph.graph.reader import Reader
from stancegraph.progress import step
from stancegraph.steps.gathering import Inputs

RANKED_USERS = 5000
"""In each fold. Ranking every hashtag for more would cost time and narrow no interval usefully."""

Predictions = dict[str, NDArray[Any]]
"""`affinities<n>` of the tested users for the nth topic's hashtags, and what `rank_each` gives.

The default method adds `probabilities<n>` and `evidence<n>`, and the same with `-<seeds a side>`.
"""


@dataclass(frozen=True)
class Trial:
    whole: Reader
    topics: Sequence[SeedColumns]
    tested: Sequence[Tested]
    fold: int | None
    """None hides nothing, for users whose sides are known from elsewhere."""
    seed: int
    device: torch.device
    folder: Path
    spreading: Model | None = None
    """The model whose embeddings the default method is tried with, if that is to be."""

    def is_done(self, model: Model) -> bool:
        return self._file(model).exists()

    def predictions(self, model: Model, title: str) -> Predictions:
        path = self._file(model)
        if not path.exists():
            side = self.inputs.side(model.settings)
            with step(title) as report:
                job = Job(self.inputs.counts, side, model.settings, self.seed, self.device, report)
                fitted = model.fit(job)
                found = self._predict(fitted, job)
            if model is self.spreading:
                found |= self._spread(fitted)
            with replacing(path) as draft:
                np.savez(draft, allow_pickle=False, **found)
        with np.load(path) as stored:
            return dict(stored)

    @cached_property
    def inputs(self) -> Inputs:
        return Inputs(self._hiding[0], self.seed, self.device)

    @cached_property
    def _hiding(self) -> tuple[Reader, csr_array | None]:
        """A reader that shows nothing of what is hidden, and the edges to rank."""
        if self.fold is None:
            return self.whole, None
        database, usage = self.whole.database, self.whole.usage
        posts: list[str] = []
        pairs = csr_array(usage.counts.shape, dtype=np.float32)
        for seeds, tested in zip(self.topics, self.tested, strict=True):
            posts += reader.posts_on_topic(
                database, usage.users["key"][tested.rows], seeds.topic.hashtags
            )
            pairs = pairs + holdout.pairs(tested.rows, seeds.listed(), pairs.shape)
        remaining = Reader(database, usage, posts, pairs).counts()
        if not remaining.nnz:
            raise InputError(
                "The collection is too small to evaluate: hiding a few users' posts on the topic "
                "leaves no hashtag to learn from. --truth needs nothing hidden."
            )
        held = holdout.held_edges(usage.counts, remaining, self.fold, self.seed)
        users = np.random.default_rng([self.seed, self.fold]).permutation(
            np.unique(held.tocoo().row)
        )
        is_ranked = np.isin(np.arange(held.shape[0]), users[:RANKED_USERS])
        ranked = csr_array(held.multiply(is_ranked[:, None]))
        ranked.eliminate_zeros()
        return Reader(database, usage, posts, pairs + held), ranked

    def _spread(self, fitted: Fitted) -> Predictions:
        assert fitted.hashtags is not None
        usage, traces = (
            replace(self.whole.usage, counts=self.inputs.counts),
            self.inputs.reader.traces(),
        )
        found: Predictions = {}
        with step("Spreading the seeds"):
            for number, (seeds, tested) in enumerate(zip(self.topics, self.tested, strict=True)):
                # What is known of a tested account would give it away.
                hidden = set(usage.users["key"][tested.rows])
                seeds = replace(
                    seeds,
                    known={key: side for key, side in seeds.known.items() if key not in hidden},
                )
                choices = {"": seeds} | {
                    f"-{n}": fewer
                    for n, fewer in evaluation.efforts(seeds, self.whole.usage).items()
                }
                for name, chosen in choices.items():
                    spread = Spread(usage, traces, fitted.hashtags, chosen, self.seed)
                    found[f"probabilities{number}{name}"] = spread.probabilities[tested.rows]
                    found[f"evidence{number}{name}"] = spread.evidence[tested.rows]
        return found

    def _predict(self, fitted: Fitted, job: Job) -> Predictions:
        found = {}
        for number, (seeds, tested) in enumerate(zip(self.topics, self.tested, strict=True)):
            affinities = fitted.affinities(tested.rows, seeds.listed()).cpu().numpy()
            # As in `stance`, a user with no path to a seed is undecided.
            has_evidence = evidence(job.counts, seeds)[tested.rows, None] > 0
            found[f"affinities{number}"] = affinities.astype(np.float64) * has_evidence
        held = self._hiding[1]
        if held is not None and fitted.for_all_hashtags:
            found |= rank_each(fitted.for_all_hashtags, job.counts, held)
        return found

    def _file(self, model: Model) -> Path:
        tested = [users.rows.tolist() for users in self.tested]
        name = runs.fingerprint(
            model.name,
            asdict(model.settings),
            self.fold,
            self.seed,
            tested,
            model is self.spreading,
        )
        return self.folder / f"{name}.npz"
