"""Groups of accounts or hashtags that belong together, for the report's aggregates."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, csr_matrix
from sknetwork.clustering import Louvain

MOST_USERS = 20_000
NEIGHBOURS = 8


def of_links(links: csr_array) -> NDArray[np.int64]:
    """Each node's community by Louvain, from 0 for the largest. Direction is ignored."""
    if not links.nnz:
        return np.arange(links.shape[0])
    return Louvain(modularity="newman", random_state=0).fit_predict(csr_matrix(links + links.T))


def of_hashtags(counts: csr_array) -> NDArray[np.int64]:
    """Each column is linked to those that its users favour most, however much they post."""
    counts = counts[np.diff(counts.indptr) > 1]
    used = (counts[:: counts.shape[0] // MOST_USERS + 1] > 0).astype(np.float32).toarray()
    used /= np.sqrt(used.sum(axis=1, keepdims=True))
    shared = used.T @ used
    np.fill_diagonal(shared, 0)
    totals = shared.sum(axis=1)
    expected = np.outer(totals, totals) / max(totals.sum(), 1)
    excess = ((shared - expected) / np.sqrt(expected + 1e-9)).clip(min=0)
    least = np.sort(excess, axis=1)[:, -NEIGHBOURS:][:, :1]
    return of_links(csr_array(excess * (excess >= least)))
