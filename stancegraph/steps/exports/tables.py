"""The population's users, posts, hashtags and embeddings as tables, with their current results."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from stancegraph.core.choices import EMBEDDED, SPREAD
from stancegraph.core.seeds import Topic
from stancegraph.errors import InputError
from stancegraph.graph import posts, properties, reader, results, runs
from stancegraph.graph.frames import frame
from stancegraph.progress import log
from stancegraph.steps import filtering, training
from stancegraph.steps.exports import pseudonyms, writing
from stancegraph.steps.workspace import Workspace

if TYPE_CHECKING:
    import pandas as pd

POST: dict[str, Any] = {
    **dict.fromkeys(("key", "id"), pl.String),
    "created_at": pl.Int64,
    **dict.fromkeys(("kind", "lang", "text", "hashtags", "domains"), pl.String),
}
LINKS = ("retweeted", "quoted", "replied_to")
TREE = {"name": pl.String, "community": pl.Int64, "audience": pl.Int64, "parent": pl.String}


def export(
    workspace: Workspace, output: Path | None, make: Callable[..., pl.DataFrame], *choices: Any
) -> "pd.DataFrame":
    writing.check_destination(output)
    with workspace.folder.exclusive():
        table = make(workspace, *choices)
    if output:
        writing.write(table, output)
    return table.to_pandas()


def are_calibrated(workspace: Workspace) -> bool:
    return all(run.settings["method"] == SPREAD for run in workspace.history().stances().values())


def users(workspace: Workspace, pseudonymise: bool) -> pl.DataFrame:
    """A row per author and topic. A side's column is empty in other topics' rows."""
    current = workspace.history().stances()
    authors, topics = results.read_stances(workspace.database(), current.values())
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
    return named(workspace, pl.concat(frames, how="diagonal"), pseudonymise)


def named(workspace: Workspace, rows: pl.DataFrame, pseudonymise: bool) -> pl.DataFrame:
    """Less the `key`. Pseudonyms get a new order too, as the old one follows the ids."""
    if pseudonymise:
        rows = rows.with_columns(user_id=pseudonyms.of(workspace.folder, rows["key"]))
        rows = rows.drop("username").sort("user_id", maintain_order=True)
    return rows.drop("key")


def of_posts(workspace: Workspace, pseudonymise: bool) -> pl.DataFrame:
    """In the columns of a plain table, so that it can be loaded again."""
    database, labels = workspace.database(), _labels(workspace)
    kept = dict.fromkeys([] if pseudonymise else workspace.mark().kept, pl.String)
    links = {f"{name}_id": pl.String for name in (*LINKS, "retweeted_user")}
    columns = {"author": pl.String} | POST | links | kept | labels

    def fetch(keys: list[str]) -> pl.DataFrame:
        rows = database.run(
            "export/posts", keys=keys, properties=[*kept, *labels], by_key=pseudonymise
        )
        return frame(rows[0][0], {f"{n}": kind for n, kind in enumerate(columns.values())})

    for name in kept.keys() & {"author", "user_id", "username", "hashtags", *links}:
        raise InputError(f"Posts have a column of your own named {name}, as the export has.")
    rows = posts.by_authors(database, "Reading posts", fetch)
    rows.columns = list(columns)
    rows = rows.with_columns(pl.col("created_at").cast(pl.Datetime("ms", "UTC")))
    authors = results.read_stances(database, [])[0]
    if pseudonymise:
        # A text, an address or an exact time would find the post again.
        rows = rows.drop("text", "domains").with_columns(
            *(pseudonyms.of(workspace.folder, rows[name]) for name in links),
            id=pseudonyms.of(workspace.folder, rows["key"]),
            created_at=pl.col("created_at").dt.date(),
        )
    rows = rows.sort("created_at", "id", "key").drop("key").rename({"author": "key"})
    return named(workspace, authors.join(rows, on="key", maintain_order="right"), pseudonymise)


def hashtags(workspace: Workspace) -> pl.DataFrame:
    """The most used first, with the mean probabilities of their authors who have evidence."""
    filtering.current(workspace)
    history, database = workspace.history(), workspace.database()
    usage = workspace.usage(history.population).of_authors()
    counts = usage.counts
    shown = reader.spellings(database, usage.hashtags.to_list())
    table = pl.DataFrame({"name": usage.hashtags}).with_columns(
        hashtag=pl.col("name").replace(shown),
        accounts=usage.accounts(),
        uses=counts.sum(axis=0).astype(np.int64),
    )
    if any(map(history.is_current, history.of_kind("tree")[-1:])):
        tree = frame(database.run("export/tree"), TREE)
        table = table.join(tree, on="name", how="left", maintain_order="left")
    for stances in results.read_stances(database, current_stances(history))[1]:
        sums = (counts > 0).T @ (stances.probabilities * (stances.evidence > 0)[:, None])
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
        shown = reader.spellings(database, usage.hashtags.to_list())
        return usage.hashtags.replace(shown).to_frame("hashtag").hstack(columns)
    authors = results.read_stances(database, [])[0].hstack(columns.filter(usage.users["author"]))
    has_one = vectors[usage.users["author"].to_numpy()].any(axis=1)
    return named(workspace, authors.filter(has_one), pseudonymise)


def current_stances(history: runs.History) -> list[runs.Run]:
    """A study may have none, but outdated ones are refused."""
    return list(history.stances().values()) if history.topics() else []


def _seed_sides(topic: Topic) -> pl.Expr:
    side_of = {name: side for side, names in topic.sides.items() for name in names}
    sides = pl.col("name").replace_strict(side_of, default=None, return_dtype=pl.String)
    return sides.alias(f"seed_{properties.word(topic.name)}")


def _labels(workspace: Workspace) -> dict[str, Any]:
    """The properties that the text models have put on posts, with their types."""
    filtering.current(workspace)
    history, labels = workspace.history(), {}  # type: ignore[var-annotated]
    for run in (run for run in history.analyses() if run.kind in runs.LABELLINGS):
        if history.is_current(run):
            label, *probabilities = run.settings["on_posts"]
            labels |= {label: pl.String} | dict.fromkeys(probabilities, pl.Float64)
        else:
            log.warning("Outdated labels are left out. Run `stancegraph %s`.", run.command)
    return labels
