"""The shares: as stored, split by a column, corrected by hand-coding, or beside earlier runs'."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from stancegraph.core.choices import SPREAD
from stancegraph.core.shares import COVERS, UNCALIBRATED, Agreement, Shares, large_enough
from stancegraph.errors import InputError
from stancegraph.graph import runs
from stancegraph.graph.history import History, on_topic
from stancegraph.steps.workspace import Workspace

if TYPE_CHECKING:
    from stancegraph.loaders.labels import Labels

BY_MONTH = (
    "An account has one stance, and counts in each month in which it posted. So this shows who was "
    "posting, not who changed their mind."
)
SMALL_GROUPS = "A group with under five authors with evidence is not shown."
CORRECTED = (
    "Corrected shares are among the accounts that a coder can place, with or without evidence. "
    "Their intervals hold whatever the seeds or the method get wrong, but take the coding as true."
)


@dataclass(frozen=True)
class Variant:
    """How one run differs from another."""

    run: int
    topic: str
    current: bool
    method: str
    model: str
    filters: list[str]
    seeds: dict[str, list[str]]
    """By side, and under the empty name those of no side."""


@dataclass(frozen=True)
class Division:
    shares: list[Shares]
    notes: list[str]
    agreement: list[Agreement] = field(default_factory=list)
    runs: list[Variant] = field(default_factory=list)


def divide(
    workspace: Workspace,
    topic: str | None,
    by: str | None,
    sheets: Sequence["Labels"],
    compare: bool,
) -> Division:
    if compare and (by or sheets):
        raise InputError(
            "--compare has only the earlier runs' totals, so it takes no --by or --coded."
        )
    with workspace.folder.exclusive():
        history = workspace.history()
        if compare:
            return _compared(history, topic)
        chosen = history.stances_on(topic)
        notes = [*filter(None, (run.scores.get("unanswered") for run in chosen)), *_caveats(chosen)]
        if by or sheets:
            return _anew(workspace, history, chosen, by, sheets, notes)
        return Division([group for run in chosen for group in Shares.of_record(run.scores)], notes)


def _caveats(chosen: Sequence[runs.Run]) -> list[str]:
    return sorted({COVERS if run.settings["method"] == SPREAD else UNCALIBRATED for run in chosen})


def _anew(
    workspace: Workspace,
    history: History,
    chosen: Sequence[runs.Run],
    by: str | None,
    sheets: Sequence["Labels"],
    notes: list[str],
) -> Division:
    # The stored shares need none of these, and are quicker without.
    import numpy as np

    from stancegraph.analytics.shares import shares
    from stancegraph.graph import results
    from stancegraph.steps import correcting, grouping
    from stancegraph.steps.details import Details

    authors, topics = results.read_stances(workspace.database(), chosen)
    parts = (
        grouping.parts(workspace, history.population, by)
        if by
        else {"": np.ones(authors.height, bool)}
    )
    samples = correcting.read(workspace, history, sheets, authors, topics, notes) if sheets else {}
    rows = []
    for run, stances in zip(chosen, topics, strict=True):
        errors = (
            Details(workspace.folder, run).errors() if run.settings["method"] == SPREAD else None
        )
        sample = samples.get(stances.topic.name)
        for value, members in parts.items():
            own_errors = None if errors is None else errors[:, members]
            groups = shares(stances.of(members), own_errors, not run.scores.get("unanswered"))
            for row in large_enough(groups) if by else groups:
                corrected = (
                    None
                    if sample is None
                    else sample.corrected(stances, members & stances.groups()[row.group])
                )
                rows.append(replace(row, by=value if by else None, corrected=corrected))
    if by:
        notes.append(SMALL_GROUPS)
    if by and by.strip().lower() == grouping.MONTH:
        notes.append(BY_MONTH)
    if samples:
        notes.append(f"{CORRECTED} A group needs {correcting.FEWEST_PLACED} placed accounts.")
    agreement = filter(None, (sample.agreement(name) for name, sample in samples.items()))
    return Division(rows, notes, list(agreement))


def _compared(history: History, topic: str | None) -> Division:
    """Runs that say the same of the same settings count once."""
    history.require_collection()
    finished = [run for run in history.of_kind("stance") if run.complete]
    trainings = {run.identity: run for run in history.of_kind("train")}
    distinct = {
        runs.fingerprint(run.settings, trainings[run.basis].fingerprint): run
        for run in on_topic(finished, topic)
    }
    if not distinct:
        raise InputError("There are no runs to compare yet. Run `stancegraph stance --seeds FILE`.")
    chosen = sorted(distinct.values(), key=lambda run: (run.topic, run.number))
    rows = [
        replace(group, run=run.number) for run in chosen for group in Shares.of_record(run.scores)
    ]
    variants = [_variant(history, run, trainings[run.basis]) for run in chosen]
    return Division(rows, _caveats(chosen), runs=variants)


def _variant(history: History, run: runs.Run, trained: runs.Run) -> Variant:
    topic = run.seeds
    filters = [earlier for earlier in history.of_kind("filter") if earlier.number < run.number][-1:]
    is_latest = history.topics().get(topic.name) is run and history.of_kind("train")[-1] is trained
    return Variant(
        run.number,
        topic.name,
        is_latest and trained.basis == history.population,
        run.settings["method"] + " with texts" * ("texts" in run.settings),
        f"{trained.scores.get('model', 'WLGCN')}, random seed {trained.seed}",
        [row["filter"] for chosen in filters for row in chosen.scores.get("removed", ())],
        topic.as_typed(),
    )
