"""Which of a study's results are current, by the record of its runs."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from stancegraph.core.seeds import Topic
from stancegraph.cypher.runner import Database
from stancegraph.errors import InputError, StudyError
from stancegraph.graph import mark
from stancegraph.graph.runs import ANALYSES, Run, read_all


@dataclass(frozen=True)
class History:
    revision: str
    runs: list[Run]

    @staticmethod
    def read(database: Database) -> "History":
        found = read_all(database)
        return History(mark.read(database).revision, found)

    def of_kind(self, kind: str) -> list[Run]:
        return [run for run in self.runs if run.kind == kind]

    def last(self, kind: str) -> Run | None:
        return next(reversed(self.of_kind(kind)), None)

    def current(self, kind: str) -> Run | None:
        """The last run of this kind, unless it is unfinished or outdated."""
        run = self.last(kind)
        return run if run and self.is_current(run) else None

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
        return (run := self.last("forget")) is not None and not run.complete

    def refuse_while_forgetting(self) -> None:
        if self.is_forgetting():
            raise StudyError("`stancegraph forget` was interrupted. Run it again to finish it.")

    @property
    def population(self) -> str:
        """Changes whenever the posts and accounts that analyses see do.

        A choice of no filters has an empty fingerprint.
        """
        filters = self.last("filter")
        if filters and not filters.complete:
            return f"unfinished {filters.number}"
        return self.revision + (filters.fingerprint if filters else "")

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

    def seeds(self) -> dict[str, Topic]:
        """Each topic's latest seeds."""
        return {name: run.seeds for name, run in self.topics().items() if run.kind == "stance"}

    def any_stances(self) -> list[Run]:
        """A study may have none, but outdated ones are refused."""
        return list(self.stances().values()) if self.topics() else []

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
