"""What a model can learn from, and how edges are weighted (the WLGCN paper, sections 4 and 4.4)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array


@dataclass(frozen=True)
class SideInputs:
    """What there is beside the user-by-hashtag counts. None for what is absent or not wanted."""

    text: NDArray[np.float32] | None = None
    """A vector per hashtag, from the words around it."""
    social: csr_array | None = None
    pathsim: csr_array | None = None
    """This and `social` are user by user. Their direction is ignored."""

    def graphs(self) -> list[csr_array]:
        return [graph for graph in (self.social, self.pathsim) if graph is not None]

    def of_users(self, rows: NDArray[np.int64]) -> "SideInputs":
        graphs = (self.social, self.pathsim)
        return SideInputs(self.text, *(None if g is None else g[rows][:, rows] for g in graphs))


def edge_weights(counts: csr_array, scheme: str) -> csr_array:
    """The same edges, weighted by one of `settings.WEIGHTS`."""
    rows, columns = counts.tocoo().coords
    weights = counts.astype(np.float32)
    if scheme == "binary":
        weights.data[:] = 1
    if scheme in ("user", "tfidf"):
        weights.data /= counts.sum(axis=1)[rows]
    if scheme == "tfidf":
        users = np.count_nonzero(np.diff(counts.indptr))
        weights.data *= np.log(users / np.bincount(columns)[columns])
    return weights
