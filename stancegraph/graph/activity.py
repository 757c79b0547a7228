"""Read how much each author posted, when, and whom she retweeted."""

import polars as pl

from stancegraph.core.activity import Activity
from stancegraph.core.traces import places
from stancegraph.cypher.runner import Database
from stancegraph.graph import posts
from stancegraph.graph.frames import frame

ROWS = {
    "key": pl.String,
    "posts": pl.Int64,
    "days": pl.List(pl.Int32),
    "retweeted": pl.List(pl.String),
}


def read(database: Database) -> Activity:
    rows = posts.by_authors(
        database,
        "Reading when authors posted",
        lambda keys: frame(database.run("read/days_and_retweets", keys=keys), ROWS),
    )
    rows = rows.sort("key").with_columns(author=pl.int_range(pl.len(), dtype=pl.Int32))
    days, pairs = (
        rows.select("author", name).explode(name).drop_nulls() for name in ("days", "retweeted")
    )
    accounts = pl.concat([rows["key"], pairs["retweeted"].unique().sort()])
    return Activity(
        rows["posts"].to_numpy(),
        days["days"].to_numpy(),
        days["author"].to_numpy(),
        pairs["author"].to_numpy(),
        places(pairs["retweeted"], accounts.unique(maintain_order=True)).to_numpy(),
    )
