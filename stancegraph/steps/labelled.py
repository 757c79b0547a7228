"""Match a user's own labels to the study's authors, topics and sides."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from stancegraph.analytics.holdout import Tested
from stancegraph.core.stances import Stances
from stancegraph.core.usage import Usage
from stancegraph.errors import InputError
from stancegraph.graph import population, results, runs
from stancegraph.loaders import labels as label_loader
from stancegraph.loaders.options import DEFAULT_PLATFORM
from stancegraph.steps.workspace import Workspace


@dataclass(frozen=True)
class Labelled:
    """For each topic, the labelled silent authors and the study's stances for them."""

    tested: list[Tested]
    stances: list[Stances]
    notes: list[str]


def read(
    workspace: Workspace, source: label_loader.Labels, usage: Usage, topics: list[runs.Run]
) -> Labelled:
    database = workspace.database()
    labels = label_loader.read(source, workspace.mark().platform or DEFAULT_PLATFORM)
    names = [str(run.topic) for run in topics]
    if unknown := _others(labels["topic"], names):
        raise InputError(
            f"The labels have the topic {unknown[0]!r}. The study has {', '.join(names)}."
        )
    authors, stored = results.read_stances(database, topics)
    # A handle that two accounts have had means neither.
    users = population.listed(database, labels["listed"].unique().to_list()).unique(
        "listed", keep="none"
    )
    places = (
        authors.select("key")
        .with_row_index("author")
        .join(usage.users.with_row_index("row"), on="key")
    )
    matched = labels.join(users, on="listed").join(places.select("key", "author", "row"), on="key")
    found = Labelled([], [], [])
    if missing := labels["listed"].n_unique() - matched["listed"].n_unique():
        found.notes.append(f"{missing:,} labelled accounts are not among the study's authors.")
    for stances in stored:
        _add(found, matched, stances)
    if not any(len(tested.rows) for tested in found.tested):
        raise InputError(f"No label can be scored. {' '.join(found.notes)}")
    return found


def _add(found: Labelled, labels: pl.DataFrame, stances: Stances) -> None:
    """A label with no topic holds for every topic that has its side."""
    name, sides = stances.topic.name, list(stances.topic.sides)
    labels = labels.filter(
        pl.col("topic").str.to_lowercase().fill_null(name.lower()) == name.lower()
    )
    if others := _others(labels["side"], sides):
        found.notes.append(
            f"{name} has the sides {', '.join(sides)}. Labels such as {others[0]!r} are left out."
        )
    numbers = {side.lower(): number for number, side in enumerate(sides)}
    side = pl.col("side").str.to_lowercase().replace_strict(numbers, default=None)
    rows = labels.select("key", "author", "row", side=side).drop_nulls().unique().sort("row")
    for key in rows.filter(pl.col("row").is_duplicated())["key"]:
        raise InputError(f"{key} has more than one label on {name}.")
    is_silent = stances.silent[rows["author"].to_numpy()]
    if active := int((~is_silent).sum()):
        found.notes.append(
            f"On {name}, {active:,} labelled accounts are not scored, because they used the seeds."
        )
    rows = rows.filter(is_silent).cast({"row": pl.Int64, "side": pl.Int64})
    found.stances.append(stances.of(rows["author"].to_numpy()))
    truth = np.eye(len(sides))[rows["side"].to_numpy()]
    groups = np.repeat("silent", rows.height)
    found.tested.append(Tested(rows["row"].to_numpy(writable=True), groups, truth))


def _others(given: pl.Series, known: list[str]) -> list[str]:
    lowered = {name.lower() for name in known}
    return [name for name in given.drop_nulls().unique().sort() if name.lower() not in lowered]
