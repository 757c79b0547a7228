"""Where users stand on one topic."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stancegraph.core.seeds import Topic


@dataclass(frozen=True)
class Stances:
    """Each array has a row per user; the two-dimensional ones have a column per side."""

    topic: Topic
    stance: NDArray[np.str_]
    """A side, or `undecided`."""
    probabilities: NDArray[np.float64]
    affinities: NDArray[np.float64]
    """The scores of equation 8, from 0 to 1."""
    silent: NDArray[np.bool_]
    evidence: NDArray[np.int64]
    """How much the method had to go on."""

    def of(self, users: NDArray[np.bool_] | NDArray[np.int64]) -> "Stances":
        arrays = {name: value[users] for name, value in vars(self).items() if name != "topic"}
        return Stances(self.topic, **arrays)

    def weights(self) -> NDArray[np.float64]:
        """What each user adds to each side: her probabilities, if she has evidence."""
        return self.probabilities * (self.evidence > 0)[:, None]

    def groups(self) -> dict[str, NDArray[np.bool_]]:
        return {"all": np.ones_like(self.silent), "active": ~self.silent, "silent": self.silent}
