"""Which authors interact with which hashtags (the hashtag tree paper, section 4.1.2)."""

import polars as pl
import stopwordsiso
from scipy.sparse import csr_array

from stancegraph.core.hashtags import fold
from stancegraph.core.traces import ones, places
from stancegraph.cypher.runner import Database
from stancegraph.graph import posts, traces
from stancegraph.graph.frames import frame
from stancegraph.text import cleaning

ROWS = {"key": pl.String, "hashtags": pl.List(pl.String), "texts": pl.List(pl.String)}


def read(database: Database, authors: pl.Series, hashtags: pl.Series, words: bool) -> csr_array:
    """1 where she has the hashtag or, with `words`, the word unless it is a stop word or number."""
    stop_words = pl.Series(
        list(stopwordsiso.stopwords(traces.activity(database)[1] or "")), dtype=pl.String
    )
    name = pl.col("hashtags")
    is_word = ~name.is_in(
        pl.select(fold(pl.lit(stop_words))).to_series().implode()
    ) & name.str.contains(r"\p{L}")
    as_words = hashtags.to_frame("hashtags").filter(is_word)["hashtags"].implode()

    def fetch(keys: list[str]) -> pl.DataFrame:
        rows = frame(database.run("tree/interactions", keys=keys, words=words), ROWS)
        used = rows.select(
            "key", hashtags=cleaning.tokens(rows["texts"].list.join("\n")).list.unique()
        ).explode("hashtags")
        forms = (
            used.select(name.unique())
            .with_columns(form=fold(name))
            .filter(pl.col("form").is_in(as_words))
        )
        pairs = pl.concat(
            [
                rows.select("key", name).explode("hashtags"),
                used.join(forms, on="hashtags").select("key", hashtags="form"),
            ]
        )
        return pairs.with_columns(places(name, hashtags)).drop_nulls().unique()

    pairs = posts.by_authors(database, "Reading who interacts with the hashtags", fetch)
    return ones(
        places(pairs["key"], authors).to_numpy(),
        pairs["hashtags"].to_numpy(),
        (len(authors), len(hashtags)),
    )
