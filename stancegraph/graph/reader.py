"""The one way out: every analysis gets its matrices here, within the filters and any hold-out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from stancegraph.core.traces import Traces, ones, places
from stancegraph.core.usage import Usage
from stancegraph.cypher.runner import Database
from stancegraph.graph import lookup, traces
from stancegraph.graph.frames import frame
from stancegraph.progress import step

NAMES = pl.List(pl.String)
USAGE = {"key": pl.String, "author": pl.Boolean, "hashtags": NAMES}
POSTS = pl.List(pl.Struct({"text": pl.String, "lang": pl.String, "hashtags": NAMES}))


def usage(database: Database) -> Usage:
    with step("Reading users and their hashtags"):
        rows = frame(database.run("read/usage", hidden=None), USAGE).sort("key")
    hashtags = rows["hashtags"].explode().drop_nulls().unique().sort()
    return Usage(
        rows.select("key", "author"), hashtags, _counts(rows, "hashtags", rows["key"], hashtags)
    )


def sizes(database: Database) -> dict[str, int]:
    """Of the whole collection: its posts, authors, hashtags, profiles and follows."""
    return dict(database.run("study/counts")[0])


def spelt(database: Database, hashtags: pl.Series) -> pl.Series:
    """Each in its commonest spelling."""
    return hashtags.replace(lookup.spellings(database, hashtags.to_list()))


def posts_on_topic(database: Database, users: pl.Series, hashtags: Sequence[str]) -> list[str]:
    """What to hide so that these users are silent."""
    return database.run("read/posts_on_topic", users=users.to_list(), hashtags=list(hashtags))[0][0]


@dataclass(frozen=True)
class Reader:
    """Matrices with the rows and columns of `usage`."""

    database: Database
    usage: Usage
    hidden_posts: Sequence[str] = ()
    hidden_pairs: csr_array | None = None
    """Of a user and a hashtag, to be left out of whatever remains."""

    def counts(self) -> csr_array:
        if not self.hidden_posts:
            return self._shown(self.usage.counts)
        return self._of_hashtags(self._read("usage", USAGE), "hashtags")

    def half_paths(self, via: str) -> tuple[csr_array, csr_array]:
        """How often each user passed each hashtag on, and how often she wrote it."""
        rows = self._read("paths", {"key": pl.String, "passed": NAMES, "written": NAMES}, via=via)
        return self._of_hashtags(rows, "passed"), self._of_hashtags(rows, "written")

    def social(self) -> csr_array:
        """1 between two users if either mentions the other, or they follow each other."""
        keys = self.usage.users["key"]
        links = _counts(
            self._read("social", {"key": pl.String, "others": NAMES}), "others", keys, keys
        )
        return csr_array((links + links.T) > 0, dtype=np.float32)

    def traces(self) -> Traces:
        return traces.read(self.database, self.usage, self._hidden(), self.hidden_pairs)

    def texts(self, most_per_user: int) -> pl.DataFrame:
        """The `text` and `lang` of posts with hashtags."""
        rows = self._read("texts", {"key": pl.String, "posts": POSTS}, most=most_per_user)
        posts = rows.explode("posts").unnest("posts")
        if self.hidden_pairs is not None and posts.height:
            uses = (
                posts.with_row_index("post").select("post", "key", "hashtags").explode("hashtags")
            )
            pairs = uses.select(
                "post",
                places(pl.col("key"), self.usage.users["key"]),
                places(pl.col("hashtags"), self.usage.hashtags),
            ).drop_nulls()
            is_hidden = self.hidden_pairs[pairs["key"].to_numpy(), pairs["hashtags"].to_numpy()]
            telling = pairs["post"].filter(is_hidden > 0)
            posts = posts.filter(~pl.int_range(pl.len(), dtype=pl.UInt32).is_in(telling.implode()))
        return posts.select("text", "lang")

    def _read(self, query: str, schema: dict[str, Any], **parameters: Any) -> pl.DataFrame:
        return frame(
            self.database.run(f"read/{query}", hidden=self._hidden(), **parameters), schema
        )

    def _hidden(self) -> dict[str, bool] | None:
        return dict.fromkeys(self.hidden_posts, True) or None

    def _of_hashtags(self, rows: pl.DataFrame, column: str) -> csr_array:
        return self._shown(_counts(rows, column, self.usage.users["key"], self.usage.hashtags))

    def _shown(self, counts: csr_array) -> csr_array:
        if self.hidden_pairs is None:
            return counts
        return csr_array(counts - counts.multiply(self.hidden_pairs > 0))


def _counts(rows: pl.DataFrame, column: str, keys: pl.Series, names: pl.Series) -> csr_array:
    """How often each of the `keys` lists each of the `names`. Any others are dropped."""
    listed = rows.select(places(pl.col("key"), keys), column).explode(column)
    pairs = listed.with_columns(places(pl.col(column), names)).drop_nulls()
    return ones(pairs["key"].to_numpy(), pairs[column].to_numpy(), (len(keys), len(names)))
