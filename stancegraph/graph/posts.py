"""Read the texts of the population's posts, and write labels onto posts."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import polars as pl

from stancegraph.core.spool import compact
from stancegraph.cypher.runner import Database
from stancegraph.graph.frames import frame
from stancegraph.graph.traces import BATCH_POSTS, FIELD, ITEM
from stancegraph.progress import step
from stancegraph.threads import with_progress

BATCH_ROWS = 10_000
ROWS = {"author": pl.String, "post": pl.List(pl.String)}


def read(
    database: Database, retweets: bool, keep: Callable[[pl.DataFrame], pl.DataFrame]
) -> pl.DataFrame:
    """What `keep` makes of each batch of `author`, `key`, `text`, `hashtags` and `is_retweet`."""

    def fetch(keys: list[str]) -> pl.DataFrame:
        records = database.run("texts/posts", keys=keys, retweets=retweets, item=ITEM, field=FIELD)
        fields = pl.col("post").str.splitn(FIELD, 3).struct.rename_fields(["items", "key", "text"])
        posts = (
            frame(records, ROWS).explode("post").drop_nulls().with_columns(fields).unnest("post")
        )
        items = pl.col("items").str.split(ITEM)
        posts = posts.with_columns(
            is_retweet=items.list.first() == "true", hashtags=items.list.slice(1)
        )
        return compact(keep(posts.drop("items").sort("author", "key")))

    return by_authors(database, "Reading texts", fetch)


def by_authors(
    database: Database,
    title: str,
    fetch: Callable[[list[str]], pl.DataFrame],
    everyone: bool = False,
) -> pl.DataFrame:
    """All of `each_batch` together."""
    return pl.concat(each_batch(database, title, fetch, everyone))


def each_batch(
    database: Database,
    title: str,
    fetch: Callable[[list[str]], pl.DataFrame],
    everyone: bool = False,
) -> Iterator[pl.DataFrame]:
    """What `fetch` makes of the authors' keys, in order, a bounded number of posts at a time.

    With `everyone`, also of those whom the filters leave out.
    """
    authors = frame(
        database.run("texts/authors", everyone=everyone)[0][0],
        {"key": pl.String, "posts": pl.Int64},
    )
    number = pl.col("posts").cum_sum() // BATCH_POSTS
    batches = authors.group_by(number, maintain_order=True).agg("key")["key"].to_list() or [[]]
    with step(title) as report:
        yield from with_progress(fetch, batches, report)


def read_labels(database: Database, names: Sequence[str]) -> pl.DataFrame:
    """The `author`, `key` and `values` of the posts that have these numbers as properties."""
    schema = {
        "author": pl.String,
        "key": pl.List(pl.String),
        "values": pl.List(pl.List(pl.Float64)),
    }
    rows = frame(database.run("texts/labels", properties=list(names)), schema).explode(
        "key", "values"
    )
    return rows.cast({"values": pl.Array(pl.Float64, len(names))}).sort("author", "key")


def replace(database: Database, old_names: Iterable[str], posts: pl.DataFrame) -> None:
    """Remove properties from every post, then set a property for each column beside `key`."""

    def write(batch: pl.DataFrame) -> None:
        values = pl.struct(pl.exclude("key")).alias("values")
        alike = batch.group_by(values, maintain_order=True).agg(keys="key")
        database.run("results/set_on_tweets", rows=alike.to_dicts())

    with step("Writing labels onto posts") as report:
        if nulls := dict.fromkeys(old_names):
            database.run("results/clear_from_tweets", nulls=nulls)
        list(with_progress(write, list(posts.iter_slices(BATCH_ROWS)), report))


def retweet_pairs(database: Database, name: str, sides: Sequence[str]) -> np.ndarray:
    """By the value of this property on the retweeter, and on the retweeted."""
    pairs = np.zeros((len(sides), len(sides)), np.int64)
    for retweeter, retweeted, count in database.run("texts/retweet_pairs", property=name):
        if retweeter in sides and retweeted in sides:
            pairs[sides.index(retweeter), sides.index(retweeted)] = count
    return pairs
