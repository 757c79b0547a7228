"""Propose seeds, and check the ones given. Neither changes a result."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from stancegraph.analytics import divides, related, seed_quality
from stancegraph.analytics.related import Related
from stancegraph.analytics.seed_quality import Seed
from stancegraph.analytics.seeds import SeedColumns
from stancegraph.analytics.spread import Spread
from stancegraph.core.seeds import UNDECIDED, Topic
from stancegraph.errors import InputError
from stancegraph.graph.history import matching
from stancegraph.progress import log, step
from stancegraph.steps import filtering, spreading, training
from stancegraph.steps.workspace import Workspace

UNLISTED = 15


@dataclass(frozen=True)
class Suggestion:
    topic: str
    hashtag: str
    side: str | None
    """None for a hashtag on the topic that makes no camp."""
    accounts: int
    purity: float | None
    """The part of them that is on their commonest side."""
    silent: int | None
    """Of them, the authors who now count as silent. None for a divide."""
    examples: list[str]


@dataclass(frozen=True)
class Review:
    topic: str
    seeds: list[Seed]
    authors: int
    active: int
    by_side: dict[str, int]
    """The accounts that have a seed of each side."""
    silent_with_evidence: int
    unlisted: list[Related]
    """Hashtags on the topic that silent authors use."""
    less_than_silent: int
    """The silent authors who use any such hashtag."""
    unanswered: str | None
    advice: list[str]


def suggest(
    workspace: Workspace,
    topics: Sequence[Topic],
    only: str | None,
    count: int,
    examples: int,
    use_divides: bool,
) -> list[Suggestion]:
    """More seeds for these topics or the study's. With neither, the collection's main divides."""
    if count < 1 or examples < 0:
        raise InputError("--count is at least 1, and --examples at least 0.")
    with workspace.folder.exclusive():
        topics = [] if use_divides else _chosen(workspace, topics, only)
        found = list(
            _more_seeds(workspace, topics, count) if topics else _divides(workspace, count)
        )
        names = [suggestion.hashtag for suggestion in found]
        rows = workspace.database().run("read/examples", names=names, most=examples)
    shown = {name: (display, texts) for name, display, texts in rows}
    return [
        replace(one, hashtag=shown[one.hashtag][0], examples=shown[one.hashtag][1]) for one in found
    ]


def check(workspace: Workspace, topics: Sequence[Topic], only: str | None) -> list[Review]:
    with workspace.folder.exclusive():
        if not (topics := _chosen(workspace, topics, only)):
            raise InputError("The study has no topic yet. Name a seed file with --seeds.")
        return [_review(workspace, *_tried(workspace, topic)) for topic in topics]


def _chosen(workspace: Workspace, given: Sequence[Topic], only: str | None) -> list[Topic]:
    topics = given or list(workspace.history().seeds().values())
    names = matching([topic.name for topic in topics], only)
    return [topic for topic in topics if topic.name in names]


def _tried(workspace: Workspace, topic: Topic) -> tuple[SeedColumns, Spread, list[Related]]:
    history = workspace.history()
    trained, usage = history.training(), workspace.usage(history.population)
    seeds, traces = (
        spreading.locate(workspace, history, topic),
        workspace.traces(history.population),
    )
    for warning in seeds.warnings:
        log.warning("%s", warning)
    with step(f"Trying the seeds of {topic.name}"):
        found = spreading.spread(
            workspace, history, seeds, training.embeddings(workspace, trained, usage)[1]
        )
        return (
            seeds,
            found,
            related.find(usage, traces, seeds, found.probabilities, found.stances() != UNDECIDED),
        )


def _more_seeds(workspace: Workspace, topics: Sequence[Topic], count: int) -> Iterator[Suggestion]:
    for topic in topics:
        *_, close = _tried(workspace, topic)
        for side in (*topic.sides, None):
            for one in [one for one in close if one.side == side][:count]:
                yield Suggestion(
                    topic.name, one.hashtag, side, one.accounts, one.purity, one.silent, []
                )


def _divides(workspace: Workspace, count: int) -> Iterator[Suggestion]:
    filtering.refresh(workspace)
    population = workspace.history().population
    usage = workspace.usage(population)
    if not usage.counts.nnz:
        raise InputError(
            "No post in the study has a hashtag. List known accounts as seeds instead."
        )
    traces = workspace.traces(population)
    with step("Looking for divides"):
        for one in divides.find(usage, traces, count):
            yield Suggestion(
                f"divide {one.divide}", one.hashtag, one.camp, one.accounts, one.purity, None, []
            )


def _review(
    workspace: Workspace, seeds: SeedColumns, found: Spread, close: list[Related]
) -> Review:
    usage = workspace.usage(workspace.history().population)
    is_author = usage.users["author"].to_numpy()

    def having(columns: NDArray[np.integer]) -> NDArray[np.bool_]:
        return usage.counts[:, columns].sum(axis=1) > 0

    is_silent = is_author & ~having(seeds.listed())
    unlisted = sorted(
        (one for one in close if one.silent), key=lambda one: -one.silent * one.closeness
    )
    columns = np.flatnonzero(usage.hashtags.is_in([one.hashtag for one in unlisted]))
    keys, sides = usage.users["key"], list(seeds.topic.sides)
    judged = seed_quality.judge(usage, seeds, found.probabilities, found.separates)
    return Review(
        seeds.topic.name,
        judged,
        int(is_author.sum()),
        int((is_author & ~is_silent).sum()),
        {
            side: len(
                {
                    *keys.filter(having(own)),
                    *(key for key, n in seeds.known.items() if sides[n] == side),
                }
            )
            for side, own in zip(sides, seeds.sides, strict=True)
        },
        int((is_silent & (found.evidence > 0)).sum()),
        unlisted[:UNLISTED],
        int((is_silent & having(columns)).sum()),
        found.why_unanswered(),
        seed_quality.warnings(judged),
    )
