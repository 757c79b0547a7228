"""The record of every write, and of which results are current."""

import json
import platform
import shlex
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any

import xxhash

from stancegraph import __version__
from stancegraph.cypher.runner import Database, Transaction
from stancegraph.errors import InputError, StudyError
from stancegraph.graph import mark

LIBRARIES = ("torch", "numpy", "polars")
LABELLINGS = ("text stance", "text affect")
ANALYSES = {
    "evaluate": "evaluate",
    "similar": "similar",
    "text stance": "text stance",
    "text affect": "text {name}",
    "text evaluate": "text evaluate",
    "cross-topic": "cross-topic",
    "tree": "tree",
    "emotions": "emotions",
    "regress": "emotions",
}
"""Kinds of run, with the command that makes each."""
AS_JSON = ("settings", "versions", "timings", "scores")


@dataclass
class Run:
    kind: str
    """load, filter, similar, train, stance, drop, evaluate, sample, cross-topic, a labelling,
    text evaluate, tree, emotions, regress, themes or forget."""
    fingerprint: str
    """Of everything that decides the result."""
    settings: dict[str, Any]
    basis: str = ""
    """What it was computed from: the collection's revision, the population, or a training run."""
    topic: str | None = None
    seed: int | None = None
    versions: dict[str, str] = field(default_factory=dict)
    timings: dict[str, float] = field(default_factory=dict)
    scores: dict[str, Any] = field(default_factory=dict)
    number: int = 0
    complete: bool = False

    @property
    def identity(self) -> str:
        return f"{self.number}-{self.fingerprint}"

    @property
    def command(self) -> str:
        """Of an analysis."""
        return ANALYSES[self.kind].format(name=self.settings.get("name"))

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.timings[name] = round(time.perf_counter() - started, 3)


def fingerprint(*inputs: Any) -> str:
    return xxhash.xxh3_128_hexdigest(json.dumps(inputs, sort_keys=True).encode())


@contextmanager
def recording(database: Database, run: Run) -> Iterator[None]:
    """Wrap a write. The run is marked complete only after the block has succeeded."""
    begin(database, run)
    with run.timing("write"):
        yield
    complete(database, run)


def note(database: Database, run: Run) -> None:
    """Record a run that has nothing else to write."""
    run.complete = True
    begin(database, run)


def begin(database: Database | Transaction, run: Run) -> None:
    run.versions = {
        "stancegraph": __version__,
        "python": platform.python_version(),
        "neo4j": database.run("study/server")[0]["version"],
        **{name: version(name) for name in LIBRARIES},
    }
    run.number = database.run("runs/begin", run=_properties(run), complete=run.complete)[0][
        "number"
    ]


def complete(database: Database, run: Run) -> None:
    database.run("runs/complete", number=run.number, run=_properties(run))
    run.complete = True


def amend(transaction: Transaction, number: int, **changes: dict[str, Any]) -> None:
    texts = {name: json.dumps(value, ensure_ascii=False) for name, value in changes.items()}
    transaction.run("runs/amend", number=number, changes=texts)


def _properties(run: Run) -> dict[str, Any]:
    values = {
        name: value for name, value in vars(run).items() if name not in ("number", "complete")
    }
    return values | {name: json.dumps(values[name], ensure_ascii=False) for name in AS_JSON}


@dataclass(frozen=True)
class History:
    revision: str
    runs: list[Run]

    @staticmethod
    def read(database: Database) -> "History":
        runs = []
        for (stored,) in database.run("runs/all"):
            values = {name: stored[name] for name in Run.__dataclass_fields__ if name in stored}
            runs.append(Run(**values | {name: json.loads(values[name]) for name in AS_JSON}))
        return History(mark.read(database).revision, runs)

    def of_kind(self, kind: str) -> list[Run]:
        return [run for run in self.runs if run.kind == kind]

    def loaded_files(self) -> list[dict[str, str]]:
        """The files whose every record is in the graph."""
        complete = (run for run in self.of_kind("load") if run.complete)
        return [file for run in complete for file in run.settings["files"]]

    def unfinished_files(self) -> list[str]:
        pending: dict[str, str] = {}
        for run in self.of_kind("load"):
            files = {file["path"]: file["fingerprint"] for file in run.settings["files"]}
            if not run.complete:
                pending |= files
            elif run.settings.get("keep_partial"):
                pending = {}
            else:
                pending = {
                    path: content
                    for path, content in pending.items()
                    if path not in files and content not in files.values()
                }
        return list(pending)

    def require_collection(self) -> None:
        if unfinished := self.unfinished_files():
            raise StudyError(
                f"A load was interrupted. Finish it with `stancegraph load "
                f"{shlex.join(unfinished)}` and the same options, or accept what it got to with "
                "`stancegraph load --keep-partial`."
            )
        self.refuse_while_forgetting()
        if not self.revision:
            raise StudyError("The study has no posts yet. Run `stancegraph load FILE` first.")

    def is_forgetting(self) -> bool:
        """The accounts have left the graph, but may still be in files."""
        return any(not run.complete for run in self.of_kind("forget")[-1:])

    def refuse_while_forgetting(self) -> None:
        if self.is_forgetting():
            raise StudyError("`stancegraph forget` was interrupted. Run it again to finish it.")

    def filtering(self) -> Run | None:
        """The latest choice of filters. Its fingerprint is empty if none is on."""
        return next(reversed(self.of_kind("filter")), None)

    @property
    def population(self) -> str:
        """Changes whenever the posts and accounts that analyses see do."""
        filters = self.filtering()
        if filters and not filters.complete:
            return f"unfinished {filters.number}"
        return self.revision + (filters.fingerprint if filters else "")

    def similarity(self) -> Run | None:
        """The run that wrote SIMILAR_TO, if that is current."""
        latest = self.of_kind("similar")[-1:]
        return next((run for run in latest if self.is_current(run)), None)

    def training(self) -> Run:
        """The current training run."""
        self.require_collection()
        runs = self.of_kind("train")
        if not runs:
            problem = "The study has no embeddings yet"
        elif not runs[-1].complete:
            problem = "Training was interrupted"
        elif not runs[-1].basis.startswith(self.revision):
            problem = "The collection has changed since training"
        elif runs[-1].basis != self.population:
            problem = "The filters have changed since training"
        else:
            return runs[-1]
        raise StudyError(f"{problem}. Run `stancegraph train`, then `stancegraph stance`.")

    def topics(self) -> dict[str, Run]:
        """Each topic's latest run, current or not."""
        latest = {run.topic: run for run in self.runs if run.topic is not None}
        return {
            topic: run
            for topic, run in sorted(latest.items())
            if not (run.kind == "drop" and run.complete)
        }

    def stances(self) -> dict[str, Run]:
        """Each topic's run, provided that all are current."""
        training, topics = self.training(), self.topics()
        if not topics:
            raise StudyError("There are no stances yet. Run `stancegraph stance --seeds FILE`.")
        for topic, run in topics.items():
            if not run.complete or run.basis != training.identity:
                state = "come from older embeddings" if run.complete else "were interrupted"
                raise StudyError(f"The stances on {topic!r} {state}. Run `stancegraph stance`.")
        return topics

    def stances_on(self, topic: str | None) -> list[Run]:
        """The current run of this topic, or of each."""
        return on_topic(list(self.stances().values()), topic)

    def stance_on(self, topic: str | None) -> Run:
        """The current run of this topic, or of the only one."""
        first, *others = self.stances_on(topic)
        if others:
            raise InputError(f"Say which topic. There are {', '.join(self.topics())}.")
        return first

    def labellings(self, kind: str) -> dict[str, Run]:
        """The latest run under each name, current or not."""
        return dict(sorted({run.settings["name"]: run for run in self.of_kind(kind)}.items()))

    def is_current(self, run: Run) -> bool:
        """Of a run that depends on the population, and on any runs that it lists under `from`."""
        sources = set(run.settings.get("from", ()))
        are_latest = not sources or sources <= {one.identity for one in self.latest()}
        return run.complete and run.basis == self.population and are_latest

    def latest(self) -> list[Run]:
        """The runs that no later one has taken the place of, oldest first."""
        by_subject = {
            (run.kind, run.topic, run.settings.get("name"), run.settings.get("truth")): run
            for run in self.runs
        }
        return sorted(by_subject.values(), key=lambda run: run.number)

    def analyses(self) -> list[Run]:
        """The latest of each analysis beyond the main job, current or not."""
        return [run for run in self.latest() if run.kind in ANALYSES]

    def text_stances(self, topic: str | None) -> list[Run]:
        """The run of this topic, or of each, provided that it is current."""
        self.require_collection()
        latest = self.labellings("text stance")
        if not latest:
            raise StudyError("No posts have a stance yet. Run `stancegraph text stance`.")
        names = matching(list(latest), topic)
        for name in (name for name in names if not self.is_current(latest[name])):
            raise StudyError(
                f"The posts' stances on {name!r} are not current. Run `stancegraph text stance`."
            )
        return [latest[name] for name in names]


def left_behind(earlier: Sequence[Run], setting: str) -> set[str]:
    """The properties that may still be stored: the last complete run's, and any later one's."""
    names: set[str] = set()
    for run in earlier:
        names = (set() if run.complete else names) | set(run.settings.get(setting, ()))
    return names


def on_topic(runs: Sequence[Run], wanted: str | None) -> list[Run]:
    names = matching(sorted({str(run.topic) for run in runs}), wanted)
    return [run for run in runs if run.topic in names]


def matching(topics: Sequence[str], wanted: str | None) -> list[str]:
    found = [
        name for name in topics if wanted is None or name.casefold() == wanted.strip().casefold()
    ]
    if wanted is not None and not found:
        raise InputError(f"There is no topic {wanted!r}. There are: {', '.join(topics) or 'none'}.")
    return found
