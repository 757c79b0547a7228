"""What the report is made from. Rows are the population's authors, in key order."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import polars as pl
from numpy.typing import NDArray

from stancegraph.analytics import communities, seed_quality
from stancegraph.analytics.seeds import SeedColumns
from stancegraph.core.activity import Activity
from stancegraph.core.choices import SPREAD
from stancegraph.core.filters import Population
from stancegraph.core.hashtags import fold
from stancegraph.core.shares import FEWEST_SHOWN, Shares, large_enough
from stancegraph.core.stances import Stances
from stancegraph.core.traces import ones
from stancegraph.core.trees import Tree
from stancegraph.core.usage import Usage
from stancegraph.gnn.settings import TrainingSettings

Members = NDArray[np.bool_]
MOST_SIDES = 8
"""That a figure with a panel or a line for each can hold."""


class Record(Protocol):
    """What a run recorded."""

    kind: str
    settings: dict[str, Any]
    scores: dict[str, Any]
    versions: dict[str, str]
    seed: int | None


@dataclass(frozen=True)
class Embeddings:
    users: NDArray[np.float32]
    hashtags: NDArray[np.float32]
    from_text: NDArray[np.float32] | None
    """The hashtags' vectors before training, if the model took any."""


@dataclass(frozen=True)
class Crowd:
    usage: Usage
    activity: Activity
    spellings: Callable[[list[str]], dict[str, str]]
    embeddings: Embeddings | None
    themes: dict[str, list[str]]
    """The user's own, if any."""

    @cached_property
    def accounts(self) -> NDArray[np.int64]:
        return self.usage.accounts()

    @cached_property
    def common(self) -> NDArray[np.int64]:
        """The columns of the hashtags that may be named, the most used first."""
        order = np.argsort(-self.accounts, kind="stable")
        return order[self.accounts[order] >= FEWEST_SHOWN]

    @cached_property
    def communities(self) -> NDArray[np.int64]:
        """Each account's, in the network of retweets."""
        starts, ends = self.activity.retweeters, self.activity.retweeted
        accounts = max(len(self.activity.posts), ends.max(initial=0) + 1)
        return communities.of_links(ones(starts, ends, (accounts, accounts)))

    def judge(self, debate: "Debate") -> list[seed_quality.Seed]:
        """The seeds of a topic that has an answer."""
        return seed_quality.judge(self.usage, debate.seeds, debate.stances.probabilities, True)

    def names(self, columns: NDArray[np.int64]) -> list[str]:
        assert (self.accounts[columns] >= FEWEST_SHOWN).all(), "a rare hashtag would be named"
        names = self.usage.hashtags[columns].to_list()
        spellings = self.spellings(names)
        return [f"#{spellings[name]}" for name in names]

    def may_name(self, spellings: Iterable[str]) -> list[bool]:
        names = fold(pl.lit(pl.Series(list(spellings), dtype=pl.String)))
        common = self.usage.hashtags[self.common].implode()
        return pl.select(names.is_in(common)).to_series().to_list()


@dataclass(frozen=True)
class Debate:
    slug: str
    """The topic's name, fit for a file's."""
    stances: Stances
    seeds: SeedColumns
    run: Record
    tones: dict[str, float]
    """For each listed hashtag, its posts' mean sentiment less that of all posts with any."""

    @property
    def name(self) -> str:
        return self.stances.topic.name

    @property
    def sides(self) -> list[str]:
        return list(self.stances.topic.sides)

    @property
    def is_calibrated(self) -> bool:
        return bool(self.run.settings["method"] == SPREAD)

    @property
    def is_unanswered(self) -> bool:
        return bool(self.run.scores.get("unanswered"))

    @cached_property
    def shares(self) -> dict[str, Shares]:
        """Of the groups that may be shown."""
        groups = [] if self.is_unanswered else large_enough(Shares.of_record(self.run.scores))
        return {group.group: group for group in groups}

    @cached_property
    def camps(self) -> dict[tuple[str, str], Members]:
        """By side and `active` or `silent`, those that may be shown."""
        found = {
            (side, group): (self.stances.stance == side) & self.stances.groups()[group]
            for side in self.sides[:MOST_SIDES]
            for group in ("active", "silent")
        }
        return {camp: members for camp, members in found.items() if members.sum() >= FEWEST_SHOWN}


@dataclass(frozen=True)
class Material:
    fingerprint: str
    collection: dict[str, int]
    population: Population
    crowd: Crowd
    debates: list[Debate]
    training: Record | None
    model: TrainingSettings | None
    analyses: Sequence[Record]
    """The current ones beyond the main job."""
    tree: Tree | None
    outdated: list[str]
    """The commands whose results are left out."""

    def of_kind(self, *kinds: str) -> list[Record]:
        return [run for run in self.analyses if run.kind in kinds]
