"""The label LeftOut, which is all that a filter writes and all that a reader has to heed."""

from collections.abc import Sequence

import polars as pl

from stancegraph.core.filters import Filters
from stancegraph.cypher.runner import Database
from stancegraph.graph.frames import frame

AUTHORS = {
    "key": pl.String,
    "passed": pl.List(pl.Int8),
    "first": pl.Int64,
    "last": pl.Int64,
    "location": pl.String,
}


def listed(database: Database, keys: Sequence[str]) -> pl.DataFrame:
    """Each `listed` account that the study knows, with the `key` of its user."""
    rows = database.run("filters/listed", keys=list(keys))
    return frame(rows, {"listed": pl.String, "key": pl.String})


def meant(database: Database, keys: Sequence[str]) -> pl.DataFrame:
    """The same, less any handle that two accounts have had, which means neither."""
    return listed(database, keys).unique("listed", keep="none").sort("listed")


def authors(
    database: Database, filters: Filters, excluded: pl.Series, outlets: pl.Series
) -> pl.DataFrame:
    """What the filters go by. Nothing is written."""
    rows = database.run("filters/followed", keys=outlets.unique().to_list())
    followed = frame(rows, {"key": pl.String, "outlets": pl.Int64})
    return (
        frame(_sift_posts(database, filters, mark=False), AUTHORS)
        .join(followed, on="key", how="left")
        .with_columns(is_excluded=pl.col("key").is_in(excluded.implode()))
    )


def mark(database: Database, filters: Filters, users_left_out: pl.Series) -> None:
    _sift_posts(database, filters, mark=True)
    database.run("filters/readmit_users")
    database.run("filters/leave_out_users", keys=users_left_out.unique().to_list())


def _sift_posts(database: Database, filters: Filters, mark: bool) -> Sequence[Sequence[object]]:
    since, until = filters.period()
    return database.run(
        "filters/posts",
        since=since,
        until=until,
        languages=list(filters.languages),
        retweets=filters.retweets,
        mark=mark,
    )
