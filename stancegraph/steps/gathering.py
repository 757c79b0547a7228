"""A model's inputs from the graph, each made at most once."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from stancegraph.gnn.inputs import SideInputs
from stancegraph.gnn.settings import TrainingSettings
from stancegraph.graph import similarity
from stancegraph.graph.reader import Reader
from stancegraph.progress import step
from stancegraph.text import hashtag_vectors

if TYPE_CHECKING:
    import torch

MOST_USERS_FOR_GDS = 500
"""It compares all pairs one by one, and they all have to be fetched."""


class Inputs:
    def __init__(self, reader: Reader, seed: int, device: "torch.device") -> None:
        self.reader, self._seed, self._device = reader, seed, device
        self._vectors: dict[int, NDArray[np.float32] | None] = {}
        self._nearest: dict[str, csr_array] = {}

    @cached_property
    def counts(self) -> csr_array:
        return self.reader.counts()

    def lacking(self, settings: TrainingSettings) -> list[str]:
        """The side inputs that the settings want and that the collection has too little of."""
        side = vars(self.side(settings))
        return [name for name, found in side.items() if found is None and getattr(settings, name)]

    def side(self, settings: TrainingSettings) -> SideInputs:
        graphs = (
            self._social if settings.social else None,
            self.nearest(settings.pathsim) if settings.pathsim else None,
        )
        return SideInputs(
            self._text(settings.embedding_size) if settings.text else None,
            *(graph if graph is not None and graph.nnz else None for graph in graphs),
        )

    def nearest(self, via: str) -> csr_array:
        """The PathSim of each user's most similar users."""
        import torch

        from stancegraph.gnn import pathsim

        if via not in self._nearest:
            with step("Finding similar users") as report:
                passed, written = self.reader.half_paths(via)
                database, users = self.reader.database, passed.shape[0]
                paths: pathsim.Blocks = pathsim.multiplied(passed, written, self._device)
                is_small = users <= MOST_USERS_FOR_GDS and passed.nnz and written.nnz
                if is_small and database.run("study/gds"):
                    counted = similarity.count_paths(database, passed, written)
                    paths = [(torch.arange(users), torch.tensor(counted))]
                self._nearest[via] = pathsim.nearest(passed, written, paths, report)
        return self._nearest[via]

    @cached_property
    def _social(self) -> csr_array:
        with step("Reading mentions and follows"):
            return self.reader.social()

    def _text(self, size: int) -> NDArray[np.float32] | None:
        if size not in self._vectors:
            with step("Learning hashtags from their texts"):
                posts = self._posts()
                self._vectors[size] = hashtag_vectors.learn(
                    posts["text"], posts["lang"], self.reader.usage.hashtags, size, self._seed
                )
        return self._vectors[size]

    def _posts(self) -> pl.DataFrame:
        """As many of each user's as will fill the sample, so that the loudest don't."""
        uses = self.counts.sum(axis=1)
        most = 1
        # A post has several hashtags, and many are retweets.
        while most < uses.max() and np.minimum(uses, most).sum() < 2 * hashtag_vectors.MOST_POSTS:
            most += most // 4 + 1
        return self.reader.texts(most)
