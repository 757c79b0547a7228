"""Find a topic's seed hashtags in a collection."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from stancegraph.core.seeds import Topic
from stancegraph.core.usage import Usage
from stancegraph.errors import InputError

NEAR = 0.65
SUGGESTIONS = 3


@dataclass(frozen=True)
class SeedColumns:
    topic: Topic
    sides: list[NDArray[np.int64]]
    """The matrix columns of each side's seeds."""
    unsided: NDArray[np.int64]
    accounts: dict[str, int]
    """How many accounts used each listed hashtag."""
    warnings: list[str]

    def listed(self) -> NDArray[np.int64]:
        return np.concatenate([*self.sides, self.unsided])


def locate(topic: Topic, usage: Usage) -> SeedColumns:
    """A seed that nobody used is left out with a warning, unless its side has no other."""
    names = usage.hashtags.to_list()
    column_of = {name: column for column, name in enumerate(names)}
    accounts = np.bincount(usage.counts.indices, minlength=len(names))

    def columns(seeds: list[str]) -> NDArray[np.int64]:
        return np.array([column_of[name] for name in seeds if name in column_of], dtype=np.int64)

    absent = {
        name: f"Nobody used #{name}, a seed of topic {topic.name!r}."
        + _suggestion(name, names, accounts)
        for name in topic.hashtags
        if name not in column_of
    }
    for side, seeds in topic.sides.items():
        if not len(columns(seeds)):
            reasons = "\n".join(absent[name] for name in seeds)
            raise InputError(f"Side {side!r} has no seed that is in the collection.\n{reasons}")
    return SeedColumns(
        topic,
        [columns(seeds) for seeds in topic.sides.values()],
        columns(topic.unsided),
        {name: 0 if name in absent else int(accounts[column_of[name]]) for name in topic.hashtags},
        list(absent.values()),
    )


def _suggestion(seed: str, names: list[str], accounts: NDArray[np.int64]) -> str:
    near = process.extract(
        seed, names, scorer=OSA.normalized_similarity, score_cutoff=NEAR, limit=50
    )
    near.sort(key=lambda match: (-match[1], -accounts[match[2]]))
    offers = [
        f"#{name} ({accounts[column]:,} account{'s' * int(accounts[column] != 1)})"
        for name, _, column in near[:SUGGESTIONS]
    ]
    return f" Did you mean {' or '.join(offers)}?" if offers else ""
