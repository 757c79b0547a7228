"""Stance from affinity to each side's hashtags (the WLGCN paper, equation 8)."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import block_array, csr_array
from scipy.sparse.csgraph import connected_components

from stancegraph.analytics.seeds import SeedColumns
from stancegraph.core.seeds import UNDECIDED
from stancegraph.core.stances import Stances

TIE = 1e-9


def classify(
    counts: csr_array,
    users: NDArray[np.float32],
    hashtags: NDArray[np.float32],
    seeds: SeedColumns,
) -> Stances:
    listed = seeds.listed()
    scores, amounts = np.zeros((len(users), len(seeds.sides))), evidence(counts, seeds)
    if seeds.has_hashtags():
        affinities = users.astype(np.float64) @ hashtags[listed].astype(np.float64).T
        scores = topic_scores(affinities, seeds) * (amounts > 0)[:, None]

    # The scores are no probabilities. Scaling them to sum to 1 keeps their order, and no more.
    totals = scores.sum(axis=1, keepdims=True)
    even = np.full_like(scores, 1 / len(seeds.sides))
    probabilities = np.divide(scores, totals, out=even, where=totals > 0)
    likeliest = np.array(list(seeds.topic.sides))[scores.argmax(axis=1)]
    return Stances(
        seeds.topic,
        stance=np.where(is_decided(scores), likeliest, UNDECIDED),
        probabilities=probabilities,
        affinities=scores,
        silent=counts[:, listed].sum(axis=1) == 0,
        evidence=amounts,
    )


def topic_scores(affinities: NDArray[np.float64], seeds: SeedColumns) -> NDArray[np.float64]:
    """From affinities for the seeds, in the order in which they are listed."""
    return side_scores(affinities, [np.isin(seeds.listed(), columns) for columns in seeds.sides])


def is_decided(scores: NDArray[np.float64]) -> NDArray[np.bool_]:
    second, first = np.sort(scores, axis=1)[:, -2:].T
    return first - second > TIE


def side_scores(
    affinities: NDArray[np.float64], sides: list[NDArray[np.bool_]]
) -> NDArray[np.float64]:
    """Scale each user's affinities for the topic's hashtags to 0..1, and average them by side."""
    values = scaled(affinities)
    return np.column_stack([values[:, side].mean(axis=1) for side in sides])


def scaled(affinities: NDArray[np.floating]) -> NDArray[np.floating]:
    above_least = affinities - affinities.min(axis=1, keepdims=True)
    span = above_least.max(axis=1, keepdims=True)
    return np.divide(above_least, span, out=np.zeros_like(affinities), where=span > 0)


def evidence(counts: csr_array, seeds: SeedColumns) -> NDArray[np.int64]:
    """With no path to a seed, a user's affinity for it is whatever the random start left."""
    _, component = connected_components(block_array([[None, counts], [counts.T, None]]))
    of_users, of_hashtags = np.split(component, [counts.shape[0]])
    connected = np.isin(of_users, of_hashtags[np.concatenate(seeds.sides)])
    return np.where(connected, counts.sum(axis=1), 0).astype(np.int64)
