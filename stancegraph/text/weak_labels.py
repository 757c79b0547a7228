"""Label posts by their hashtags, and draw a training set from them."""

import polars as pl

from stancegraph.core.lots import shuffled
from stancegraph.core.seeds import Topic

HELD_OUT = 0.2
MOST_HELD_OUT = 4_000
MOST_IMBALANCE = 4
"""A class gives at most this many times the smallest one's texts. The loss evens out the rest."""


def label(topic: Topic) -> pl.Expr:
    """From a post's `hashtags`: the number of the side that has over half of its seeds.

    With none such it is the number of sides, for no opinion. With no hashtags it is null.
    """
    hashtags = pl.col("hashtags")
    counts = [
        hashtags.list.eval(pl.element().is_in(seeds)).list.sum() for seeds in topic.sides.values()
    ]
    total = pl.sum_horizontal(counts)
    sided = [pl.when(2 * count > total).then(number) for number, count in enumerate(counts)]
    return pl.coalesce(*sided, pl.when(hashtags.list.len() > 0).then(len(counts))).cast(pl.Int64)


def split(posts: pl.DataFrame, seed: int, held_authors: pl.Series | None = None) -> pl.DataFrame:
    """One row for each `text`, with its commonest `label` and whether it is `held_out`.

    By default a fifth of the authors are held out. A text that others wrote too is theirs.
    """
    if held_authors is None:
        authors = posts["author"].unique()
        held_authors = authors[shuffled(authors, seed)].head(round(HELD_OUT * len(authors)))
    rows = posts.filter(pl.col("text") != "").with_columns(
        held_out=pl.col("author").is_in(held_authors.implode())
    )
    texts = (
        rows.filter(pl.col("held_out") == pl.col("held_out").all().over(_likeness()))
        .with_columns(votes=pl.len().over(_likeness(), "label"))
        .sort(-pl.col("votes").cast(pl.Int64), *posts.columns)
        .filter(_likeness().is_first_distinct())
        .drop("votes")
    )
    return texts[shuffled(texts["text"], seed)]


def held_out(texts: pl.DataFrame) -> pl.DataFrame:
    return texts.filter("held_out").head(MOST_HELD_OUT)


def stratified(texts: pl.DataFrame, size: int) -> pl.DataFrame:
    """The training texts, as evenly from the classes as they allow."""
    pool = texts.filter(~pl.col("held_out"))
    smallest = int(pool["label"].unique_counts().to_numpy().min())
    place = pl.int_range(pl.len()).over("label")
    return (
        pool.filter(place < MOST_IMBALANCE * smallest).sort(place, maintain_order=True).head(size)
    )


def at_random(texts: pl.DataFrame, size: int) -> pl.DataFrame:
    return texts.filter(~pl.col("held_out")).head(size)


def _likeness() -> pl.Expr:
    """Texts that differ only in case, handles or punctuation are one."""
    return pl.col("text").str.to_lowercase().str.replace_all(r"@\w+|[\s\p{P}]+", "")
