"""The record of every write."""

import json
import platform
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any

import xxhash

from stancegraph import __version__
from stancegraph.core.seeds import Topic
from stancegraph.cypher.runner import Database, Transaction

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
    def seeds(self) -> Topic:
        """Of a run that gave stances."""
        return Topic(**self.settings["seeds"])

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


def read_all(database: Database) -> list[Run]:
    """Oldest first."""
    found = []
    for (stored,) in database.run("runs/all"):
        values = {name: stored[name] for name in Run.__dataclass_fields__ if name in stored}
        found.append(Run(**values | {name: json.loads(values[name]) for name in AS_JSON}))
    return found


def _properties(run: Run) -> dict[str, Any]:
    values = {
        name: value for name, value in vars(run).items() if name not in ("number", "complete")
    }
    return values | {name: json.dumps(values[name], ensure_ascii=False) for name in AS_JSON}


def left_behind(earlier: Sequence[Run], setting: str) -> set[str]:
    """The properties that may still be stored: the last complete run's, and any later one's."""
    names: set[str] = set()
    for run in earlier:
        names = (set() if run.complete else names) | set(run.settings.get(setting, ()))
    return names
