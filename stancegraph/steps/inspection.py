"""What some files hold, without a database."""

from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from stancegraph.graph import given, tables
from stancegraph.loaders import collection, sources
from stancegraph.loaders.options import ReadOptions
from stancegraph.progress import step
from stancegraph.workers import workers_at


@dataclass(frozen=True)
class Inspection:
    format: str
    posts: int = 0
    authors: int = 0
    retweets: int = 0
    replies: int = 0
    quotes: int = 0
    hashtags: int = 0
    tag_uses: int = 0
    tag_uses_via_retweets: int = 0
    embedded_only: int = 0
    profiles: int = 0
    follows: int = 0
    notices: int = 0
    rejected: int = 0


def inspect(paths: Iterable[str | Path], options: ReadOptions, ray: str | None) -> Inspection:
    with closing(workers_at(ray)) as workers:
        read = collection.read(sources.find(paths), options, workers=workers)
    counts = Counter(notices=read.notices, rejected=read.rejected.height)
    with step("Counting"):
        first = 0
        for part in tables.stream(read.records):
            if "TAGS" in part.relationships:
                tweets = part.nodes["Tweet"]
                counts.update(_of_posts(tweets, part.relationships["TAGS"]["start"] - first))
                first += tweets.height
            if (users := part.nodes.get("User")) is not None:
                counts["authors"] += users.filter("author").height
                counts["profiles"] += users["given"].count() if "given" in users else 0
            counts["hashtags"] += len(part.nodes.get("Hashtag", ()))
            counts["follows"] += len(part.relationships.get("FOLLOWS", ()))
    return Inspection(
        format=", ".join(sorted({name for names in read.formats.values() for name in names})),
        **counts,
    )


def _of_posts(tweets: pl.DataFrame, tagged_rows: pl.Series) -> dict[str, int]:
    posts = tweets.select("collected", "kind", "given").filter("collected")
    tagged = tweets.select("collected", "kind")[tagged_rows].filter("collected")
    via_retweets = tagged.filter(kind="retweet").height
    # A post that does both has the kind `reply`, and counts as a quote too.
    replies = posts.filter(kind="reply").select(given.as_post(pl.col("given")))
    quoting_replies = replies.filter(pl.coalesce("quoted", "quoted_user").is_not_null())
    return {
        "posts": posts.height,
        "retweets": posts.filter(kind="retweet").height,
        "replies": replies.height,
        "quotes": posts.filter(kind="quote").height + quoting_replies.height,
        "tag_uses": tagged.height - via_retweets,
        "tag_uses_via_retweets": via_retweets,
        "embedded_only": tweets.height - posts.height,
    }
