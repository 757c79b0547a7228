"""Which topics a command is about, and which posts are on each."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

import polars as pl

from stancegraph.core.seeds import DEFAULT_TOPIC, Topic
from stancegraph.errors import InputError
from stancegraph.graph import posts, runs
from stancegraph.graph.history import History, matching
from stancegraph.progress import log
from stancegraph.steps.workspace import Workspace
from stancegraph.text import keywords

Keywords: TypeAlias = str | Sequence[str] | Mapping[str, str | Sequence[str]]
"""Words separated by commas, each lot perhaps after `topic=`. Or the words by topic."""


@dataclass(frozen=True)
class Subject:
    topic: Topic
    keywords: list[str]

    def has(self) -> pl.Expr:
        return keywords.is_on_topic(self.keywords, self.topic.hashtags)

    def record(self) -> dict[str, Any]:
        return {"seeds": asdict(self.topic), "keywords": self.keywords}

    @staticmethod
    def of_run(run: runs.Run) -> "Subject":
        return Subject(run.seeds, run.settings["keywords"])


def choose(
    history: History, given: Sequence[Topic], words: Keywords, only: str | None
) -> list[Subject]:
    """What is not given is as it was last: for `text stance`, or else for `stance`."""
    earlier = {name: Subject.of_run(run) for name, run in history.labellings("text stance").items()}
    stored = history.seeds() | {name: subject.topic for name, subject in earlier.items()}
    topics = (
        {topic.name: topic for topic in given}
        or stored
        or {only or DEFAULT_TOPIC: Topic(only or DEFAULT_TOPIC, {}, [])}
    )
    names = matching(list(topics), only)
    by_topic = {}
    for name, listed in _by_topic(words).items():
        if name is None and len(names) > 1:
            raise InputError(
                f"Say which topic the keywords are for, as in --keywords {names[0]}={listed[0]}."
            )
        by_topic[names[0] if name is None else matching(list(topics), name)[0]] = listed
    subjects = [
        Subject(topics[name], by_topic.get(name, earlier[name].keywords if name in earlier else []))
        for name in names
    ]
    for subject in subjects if len(subjects) > 1 else ():
        if not subject.keywords:
            raise InputError(
                f"With several topics, each needs keywords that choose its posts. Add --keywords "
                f"{subject.topic.name}=WORD,WORD, or --topic to take one topic at a time."
            )
    return subjects


def read(workspace: Workspace, subjects: Sequence[Subject]) -> list[pl.DataFrame]:
    """Each one's posts, without retweets."""
    if not all(subject.keywords for subject in subjects):
        log.info("With no --keywords, every post counts as being on the topic.")
    tests = {f"on {number}": subject.has() for number, subject in enumerate(subjects)}
    found = posts.read(
        workspace.database(),
        False,
        lambda batch: batch.with_columns(**tests).filter(pl.any_horizontal(*tests)),
    )
    chosen = [found.filter(name).drop(*tests) for name in tests]
    for subject, rows in zip(subjects, chosen, strict=True):
        if rows.is_empty():
            having = f" that has a keyword or hashtag of {subject.topic.name!r}" * bool(
                subject.keywords
            )
            raise InputError(f"Retweets aside, the study has no post with text{having}.")
    return chosen


def _by_topic(words: Keywords) -> dict[str | None, list[str]]:
    if isinstance(words, Mapping):
        words = [f"{name}={each}" for name, some in words.items() for each in _several(some)]
    found: dict[str | None, set[str]] = {}
    for lot in _several(words):
        name, _, listed = lot.rpartition("=")
        found.setdefault(name.strip() or None, set()).update(
            word.strip() for word in re.split("[,;]", listed)
        )
    return {name: sorted(listed - {""}) for name, listed in found.items() if listed - {""}}


def _several(words: str | Sequence[str]) -> Sequence[str]:
    return [words] if isinstance(words, str) else words
