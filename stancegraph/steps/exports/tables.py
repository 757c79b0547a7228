"""The population's users, hashtags and embeddings as tables, with their current results."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from stancegraph.core.choices import EMBEDDED, SPREAD
from stancegraph.core.seeds import Topic
from stancegraph.errors import InputError
from stancegraph.graph import properties, reader, results
from stancegraph.graph.frames import frame
from stancegraph.graph.runs import Run
from stancegraph.steps import filtering, training
from stancegraph.steps.exports import pseudonyms, writing
from stancegraph.steps.workspace import Workspace

if TYPE_CHECKING:
    import pandas as pd

TREE = {"name": pl.String, "community": pl.Int64, "audience": pl.Int64, "parent": pl.String}


def export(
    workspace: Workspace, output: Path | None, make: Callable[..., pl.DataFrame], *choices: Any
) -> "pd.DataFrame":
    writing.check_destination(output)
    with workspace.folder.exclusive():
        table = make(workspace, *choices)
    return _saved(table, output)


def export_users(workspace: Workspace, output: Path | None, pseudonymise: bool) -> "pd.DataFrame":
    writing.check_destination(output)
    with workspace.folder.exclusive():
        current = workspace.history().stances_on(None)
        table = _users(workspace, current, pseudonymise)
    saved = _saved(table, output)
    saved.attrs["calibrated"] = all(run.settings["method"] == SPREAD for run in current)
    return saved


def _saved(table: pl.DataFrame, output: Path | None) -> "pd.DataFrame":
    if output:
        writing.write(table, output)
    return table.to_pandas()


def _users(workspace: Workspace, current: list[Run], pseudonymise: bool) -> pl.DataFrame:
    """A row per author and topic. A side's column is empty in other topics' rows."""
    authors, topics = results.read_stances(workspace.database(), current)
    frames = [
        authors.with_columns(
            pl.lit(stances.topic.name).alias("topic"),
            pl.Series("silent", stances.silent),
            pl.Series("evidence", stances.evidence),
            pl.Series("stance", stances.stance),
            *(
                pl.Series(f"p_{side}", column)
                for side, column in zip(stances.topic.sides, stances.probabilities.T, strict=True)
            ),
        )
        for stances in topics
    ]
    return _named(workspace, pl.concat(frames, how="diagonal"), pseudonymise)


def _named(workspace: Workspace, rows: pl.DataFrame, pseudonymise: bool) -> pl.DataFrame:
    """Less the `key`. Pseudonyms get a new order too, as the old one follows the ids."""
    if pseudonymise:
        rows = rows.with_columns(
            user_id=pseudonyms.of(pseudonyms.secret_of(workspace.folder), rows["key"])
        )
        rows = rows.drop("username").sort("user_id", maintain_order=True)
    return rows.drop("key")


def hashtags(workspace: Workspace) -> pl.DataFrame:
    """The most used first, with the mean probabilities of their authors who have evidence."""
    filtering.refresh(workspace)
    history, database = workspace.history(), workspace.database()
    usage = workspace.usage(history.population).of_authors()
    counts = usage.counts
    table = pl.DataFrame({"name": usage.hashtags}).with_columns(
        hashtag=reader.spelt(database, usage.hashtags),
        accounts=usage.accounts(),
        uses=counts.sum(axis=0).astype(np.int64),
    )
    if history.current("tree"):
        tree = frame(database.run("export/tree"), TREE)
        table = table.join(tree, on="name", how="left", maintain_order="left")
    for stances in results.read_stances(database, history.any_stances())[1]:
        sums = (counts > 0).T @ stances.weights()
        totals = np.where(sums.any(axis=1), sums.sum(axis=1), np.nan)
        names = properties.of_topic(stances.topic).probabilities.values()
        table = table.with_columns(
            _seed_sides(stances.topic),
            *(
                pl.Series(name, column / totals, nan_to_null=True)
                for name, column in zip(names, sums.T, strict=True)
            ),
        )
    return table.filter(pl.col("uses") > 0).sort(-pl.col("accounts"), "name").drop("name")


def embeddings(workspace: Workspace, of: str, pseudonymise: bool) -> pl.DataFrame:
    if of not in EMBEDDED:
        raise InputError(f"There are embeddings of {' and '.join(EMBEDDED)}, not of {of!r}.")
    history, database = workspace.history(), workspace.database()
    trained, usage = history.training(), workspace.usage(history.population)
    vectors = dict(zip(EMBEDDED, training.embeddings(workspace, trained, usage), strict=True))[of]
    columns = pl.from_numpy(vectors, [f"e{n}" for n in range(vectors.shape[1])], orient="row")
    if of == "hashtags":
        return reader.spelt(database, usage.hashtags).to_frame("hashtag").hstack(columns)
    authors = results.read_authors(database)[0].hstack(columns.filter(usage.users["author"]))
    has_one = vectors[usage.users["author"].to_numpy()].any(axis=1)
    return _named(workspace, authors.filter(has_one), pseudonymise)


def _seed_sides(topic: Topic) -> pl.Expr:
    sides = pl.col("name").replace_strict(topic.side_of(), default=None, return_dtype=pl.String)
    return sides.alias(f"seed_{properties.word(topic.name)}")
