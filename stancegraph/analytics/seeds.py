"""Find a topic's seeds in a collection."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from stancegraph.core.seeds import Topic, shown_account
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
    warnings: list[str]
    known: dict[str, int] = field(default_factory=dict)
    """The number of each known account's side, by its key."""

    def listed(self) -> NDArray[np.int64]:
        return np.concatenate([*self.sides, self.unsided])

    def has_hashtags(self) -> bool:
        """For every side, as equation 8 needs."""
        return all(map(len, self.sides))


def locate(topic: Topic, usage: Usage, key_of: Mapping[str, str] = {}) -> SeedColumns:
    """A seed that is absent is left out with a warning, unless its side has no other.

    `key_of` has those of the topic's accounts that the study knows.
    """
    names, accounts = usage.hashtags.to_list(), usage.accounts()
    column_of = {name: column for column, name in enumerate(names)}

    def columns(seeds: list[str]) -> NDArray[np.int64]:
        return np.array([column_of[name] for name in seeds if name in column_of], dtype=np.int64)

    absent = {
        name: f"Nobody used #{name}, a seed of topic {topic.name!r}."
        + _suggestion(name, names, accounts)
        for name in topic.hashtags
        if name not in column_of
    }
    known, unknown = _known(topic, key_of)
    for number, (side, seeds) in enumerate(topic.sides.items()):
        if not len(columns(seeds)) and number not in known.values():
            reasons = (
                [absent[name] for name in seeds]
                if names or not seeds
                else ["No post has a hashtag."]
            )
            problem = "\n".join([*reasons, *([unknown[side]] if side in unknown else [])])
            raise InputError(f"Side {side!r} has no seed that is in the collection.\n{problem}")
    return SeedColumns(
        topic,
        [columns(seeds) for seeds in topic.sides.values()],
        columns(topic.unsided),
        [*absent.values(), *unknown.values()],
        known,
    )


def _known(topic: Topic, key_of: Mapping[str, str]) -> tuple[dict[str, int], dict[str, str]]:
    """The accounts' sides, and a warning for each side that lists others."""
    known: dict[str, int] = {}
    unknown = {}
    for number, side in enumerate(topic.sides):
        listed = topic.accounts.get(side, [])
        for name in filter(key_of.__contains__, listed):
            if known.setdefault(key_of[name], number) != number:
                raise InputError(
                    f"{shown_account(name)} is listed for two sides of {topic.name!r}, "
                    "by id and by handle."
                )
        if missing := [name for name in listed if name not in key_of]:
            unknown[side] = (
                f"The study doesn't know {len(missing):,} of the {len(listed):,} accounts of side "
                f"{side!r}, such as {shown_account(missing[0])}."
            )
    return known, unknown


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
