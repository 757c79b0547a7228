"""Match a user's own labels to the study's authors, topics and sides."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from stancegraph.analytics.holdout import Tested
from stancegraph.analytics.seeds import SeedColumns
from stancegraph.core.stances import Stances
from stancegraph.core.traces import places
from stancegraph.core.usage import Usage
from stancegraph.errors import InputError
from stancegraph.graph import population, results, runs
from stancegraph.loaders import labels as label_loader
from stancegraph.loaders.options import DEFAULT_PLATFORM
from stancegraph.progress import log
from stancegraph.steps.workspace import Workspace


@dataclass(frozen=True)
class Labelled:
    """For each topic, the labelled silent authors and the study's stances for them."""

    tested: list[Tested]
    stances: list[Stances]
    notes: list[str]


def match(
    workspace: Workspace,
    source: label_loader.Labels,
    authors: pl.DataFrame,
    topics: list[str],
    notes: list[str],
) -> pl.DataFrame:
    """The labels of these authors: `key`, `author` as a row number, `side` and `topic`."""
    labels = label_loader.read(source, workspace.mark().platform or DEFAULT_PLATFORM)
    if unknown := _others(labels["topic"], topics):
        raise InputError(
            f"The labels have the topic {unknown[0]!r}. The study has {', '.join(topics)}."
        )
    users = population.meant(workspace.database(), labels["listed"].unique().to_list())
    matched = labels.join(users, on="listed").join(
        authors.select("key").with_row_index("author"), on="key"
    )
    if missing := labels["listed"].n_unique() - matched["listed"].n_unique():
        notes.append(f"{missing:,} labelled accounts are not among the study's authors.")
    return matched.sort("author", "side")


def on_topic(labels: pl.DataFrame, name: str) -> pl.DataFrame:
    """A label with no topic holds for every topic."""
    return labels.filter(pl.col("topic").str.to_lowercase().fill_null(name.lower()) == name.lower())


def leaving_out(topic: str, known: Sequence[str], example: str) -> str:
    """A note on labels that are none of the topic's. Notes reach the report, so only the warning
    quotes the user's cell."""
    log.warning("On %s, labels such as %r are left out.", topic, example)
    return f"On {topic}, labels other than {', '.join(known)} are left out."


def read(
    workspace: Workspace,
    source: label_loader.Labels,
    usage: Usage,
    topics: list[runs.Run],
    seeds: Sequence[SeedColumns],
) -> Labelled:
    authors, stored = results.read_stances(workspace.database(), topics)
    found = Labelled([], [], [])
    labels = match(workspace, source, authors, [str(run.topic) for run in topics], found.notes)
    labels = labels.with_columns(row=places(pl.col("key"), usage.users["key"]))
    for stances, located in zip(stored, seeds, strict=True):
        _add(found, on_topic(labels, stances.topic.name), stances, list(located.known))
    if not any(len(tested.rows) for tested in found.tested):
        raise InputError(f"No label can be scored. {' '.join(found.notes)}")
    return found


def _add(found: Labelled, labels: pl.DataFrame, stances: Stances, known: list[str]) -> None:
    name, sides = stances.topic.name, list(stances.topic.sides)
    if others := _others(labels["side"], sides):
        found.notes.append(leaving_out(name, sides, others[0]))
    numbers = {side.lower(): number for number, side in enumerate(sides)}
    side = pl.col("side").str.to_lowercase().replace_strict(numbers, default=None)
    rows = labels.select("key", "author", "row", side=side).drop_nulls().unique().sort("row")
    for key in rows.filter(pl.col("row").is_duplicated())["key"]:
        raise InputError(f"{key} has more than one label on {name}.")
    is_fair = stances.silent[rows["author"].to_numpy()] & ~rows["key"].is_in(known).to_numpy()
    if seeded := int((~is_fair).sum()):
        found.notes.append(
            f"On {name}, {seeded:,} labelled accounts are not scored, because they used the seeds"
            + (" or are among them." if known else ".")
        )
    rows = rows.filter(is_fair).cast({"row": pl.Int64, "side": pl.Int64})
    found.stances.append(stances.of(rows["author"].to_numpy()))
    truth = np.eye(len(sides))[rows["side"].to_numpy()]
    groups = np.repeat("silent", rows.height)
    found.tested.append(Tested(rows["row"].to_numpy(writable=True), groups, truth))


def _others(given: pl.Series, known: list[str]) -> list[str]:
    lowered = {name.lower() for name in known}
    return [name for name in given.drop_nulls().unique().sort() if name.lower() not in lowered]
