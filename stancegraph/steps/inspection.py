"""What some files hold, without a database."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from stancegraph.graph import tables
from stancegraph.loaders import collection, sources
from stancegraph.loaders.options import ReadOptions


@dataclass(frozen=True)
class Inspection:
    format: str
    posts: int
    authors: int
    retweets: int
    replies: int
    quotes: int
    hashtags: int
    tag_uses: int
    tag_uses_via_retweets: int
    embedded_only: int
    follows: int
    rejected: int


def inspect(paths: Iterable[str | Path], options: ReadOptions) -> Inspection:
    read = collection.read(sources.find(paths), options)
    graph = tables.build(read.records)
    tweets, links = graph.nodes["Tweet"], graph.relationships
    posts = tweets.filter("collected")
    tagged = tweets.select("collected", "kind")[links["TAGS"]["start"]].filter("collected")
    via_retweets = tagged.filter(kind="retweet").height
    return Inspection(
        format=", ".join(sorted(set(read.formats.values()))),
        posts=posts.height,
        authors=graph.nodes["User"].filter("author").height,
        retweets=posts.filter(kind="retweet").height,
        replies=posts.filter(kind="reply").height,
        quotes=posts.filter(kind="quote").height + _quoting_replies(graph),
        hashtags=graph.nodes["Hashtag"].height,
        tag_uses=tagged.height - via_retweets,
        tag_uses_via_retweets=via_retweets,
        embedded_only=tweets["given"].count() - posts.height,
        follows=links["FOLLOWS"].height,
        rejected=read.rejected.height,
    )


def _quoting_replies(graph: tables.Tables) -> int:
    """A post that does both has the kind `reply`, and counts as a quote too."""
    quoting = graph.relationships["QUOTES"]["start"]
    posts = graph.nodes["Tweet"].select("collected", "kind")[quoting]
    return posts.filter("collected", kind="reply").height
