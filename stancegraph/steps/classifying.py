"""Give every author a stance on each topic, and store it."""

from dataclasses import asdict, dataclass, replace
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from stancegraph.analytics import affinity, seed_quality
from stancegraph.analytics.seeds import SeedColumns
from stancegraph.analytics.shares import shares
from stancegraph.core.choices import AFFINITY, METHODS, SPREAD
from stancegraph.core.seeds import Topic
from stancegraph.core.shares import Shares
from stancegraph.core.stances import Stances
from stancegraph.errors import InputError
from stancegraph.graph import properties, results, runs
from stancegraph.graph.history import History
from stancegraph.progress import log, step
from stancegraph.steps import spreading, training
from stancegraph.steps.details import Details
from stancegraph.steps.exports import looks
from stancegraph.steps.texts import hints
from stancegraph.steps.workspace import Workspace


@dataclass(frozen=True)
class Answer:
    shares: list[Shares]
    """For each topic of the study, among all, active and silent authors."""
    method: str
    calibrated: bool
    channels: dict[str, dict[str, float]]
    """By topic, each kind of evidence's part in placing the silent authors."""
    unanswered: dict[str, str]
    """The topics whose seeds separate nothing, with what to do about it."""


def check(topics: list[Topic], method: str) -> None:
    """What can be refused before any work starts."""
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose {' or '.join(METHODS)}.")
    for topic in topics if method == AFFINITY else ():
        if topic.accounts:
            raise InputError(
                f"Topic {topic.name!r} has accounts as seeds, and --method affinity takes only "
                "hashtags."
            )
    properties.names({topic.name: list(topic.sides) for topic in topics})


def check_seeds_occur(workspace: Workspace, topics: list[Topic]) -> None:
    """Spare the user a training run that a misspelt side would waste."""
    history = workspace.history()
    history.require_collection()
    if not any(run.basis == history.population for run in history.of_kind("train")):
        for topic in topics if workspace.usage(history.population).users.height else ():
            spreading.locate(workspace, history, topic)


def classify(workspace: Workspace, topics: list[Topic], method: str, drop_others: bool) -> Answer:
    """The study's other topics are kept, and brought up to date from their own seeds."""
    check(topics, method)
    with workspace.folder.exclusive():
        history = workspace.history()
        trained, latest = history.training(), history.topics()
        given = {topic.name.casefold(): topic.name for topic in topics}
        others = {name: run for name, run in latest.items() if name not in given.values()}
        kept = {
            name: seeds
            for name, seeds in history.seeds().items()
            if not drop_others and name.casefold() not in given
        }
        topics = [*topics, *kept.values()]
        if not topics:
            raise InputError("The study has no topic yet. Name a seed file with --seeds.")
        check(topics, method)
        texts = partial(hints.current, workspace.folder, history)
        wanted = {
            topic.name: _new_run(topic, method, trained, texts(topic.name)) for topic in topics
        }
        outdated = [
            spreading.locate(workspace, history, topic)
            for topic in topics
            if not _is_done(workspace, wanted[topic.name], latest.get(topic.name))
        ]
        for name in others.keys() - kept.keys():
            with runs.recording(workspace.database(), runs.Run("drop", "", {}, topic=name)):
                results.replace(workspace.database(), _earlier(history, name, "properties"), None)
                results.relabel(workspace.database(), _earlier(history, name, "labels"), None)
        for seeds in outdated:
            _classify(workspace, history, seeds, wanted[seeds.topic.name])
        current = workspace.history().stances()
        Details.keep_only(workspace.folder, current.values())
        looks.keep_for_browser(workspace, [run.seeds for run in current.values()])
        for warning in (warning for run in current.values() for warning in run.scores["warnings"]):
            log.warning("%s", warning)
        return Answer(
            [group for run in current.values() for group in Shares.of_record(run.scores)],
            method,
            method == SPREAD,
            {
                name: run.scores["channels"]
                for name, run in current.items()
                if run.scores.get("channels")
            },
            {name: why for name, run in current.items() if (why := run.scores.get("unanswered"))},
        )


def _new_run(topic: Topic, method: str, trained: runs.Run, texts: runs.Run | None) -> runs.Run:
    settings = {
        "method": method,
        "seeds": asdict(topic),
        "properties": properties.of_topic(topic).all(),
        "labels": list(properties.labels(topic).values()),
    }
    if texts and method == SPREAD:
        settings["texts"] = texts.identity
    fingerprint = runs.fingerprint(trained.identity, settings)
    return runs.Run("stance", fingerprint, settings, trained.identity, topic.name, trained.seed)


def _is_done(workspace: Workspace, wanted: runs.Run, latest: runs.Run | None) -> bool:
    if latest is None or not latest.complete or latest.fingerprint != wanted.fingerprint:
        return False
    return latest.settings["method"] == AFFINITY or Details(workspace.folder, latest).exist()


def _classify(workspace: Workspace, history: History, seeds: SeedColumns, run: runs.Run) -> None:
    usage, database = workspace.usage(history.population), workspace.database()
    users, hashtags = training.embeddings(workspace, history.training(), usage)
    is_author, name = usage.users["author"].to_numpy(), seeds.topic.name
    run.scores = {"warnings": list(seeds.warnings)}
    if run.settings["method"] == SPREAD:
        workspace.traces(history.population)
    with step(f"Finding stances on {name}"):
        with run.timing("classify"):
            stances, errors, reasons = (
                affinity.classify(usage.counts, users, hashtags, seeds),
                None,
                None,
            )
            if run.settings["method"] == SPREAD:
                stances, errors, reasons = _spread(
                    workspace, history, seeds, hashtags, stances, run
                )
            stances = stances.of(is_author)
            groups = shares(stances, errors, separates=not run.scores.get("unanswered"))
        run.scores["shares"] = [asdict(group) for group in groups]
        rows = results.stance_rows(usage.users.filter("author")["key"], stances)
        with runs.recording(database, run):
            results.replace_on_authors(database, _earlier(history, name, "properties"), rows)
            results.relabel(database, _earlier(history, name, "labels"), seeds.topic)
            if errors is not None and reasons is not None:
                Details(workspace.folder, run).write(errors, reasons)


def _spread(
    workspace: Workspace,
    history: History,
    seeds: SeedColumns,
    embeddings: NDArray[np.float32],
    by_affinity: Stances,
    run: runs.Run,
) -> tuple[Stances, NDArray[np.float32], pl.DataFrame]:
    """The stances keep their affinities, for the report. Errors and reasons are the authors'."""
    usage = workspace.usage(history.population)
    found = spreading.spread(workspace, history, seeds, embeddings)
    judged = seed_quality.judge(usage, seeds, found.probabilities, found.separates)
    run.scores["warnings"] += seed_quality.warnings(judged)
    run.scores |= {"channels": found.channels(), "unanswered": found.why_unanswered()}
    stances = replace(
        by_affinity,
        stance=found.stances(),
        probabilities=found.probabilities,
        evidence=found.evidence,
    )
    reasons = found.reasons()
    users = usage.users[reasons["user"]]
    reasons = reasons.drop("user").with_columns(users["key"]).filter(users["author"])
    return stances, found.errors()[:, usage.users["author"].to_numpy()], reasons


def _earlier(history: History, topic: str, setting: str) -> set[str]:
    return runs.left_behind([run for run in history.runs if run.topic == topic], setting)
