"""Tables that pandas made of objects: with Python's notation in cells, or with dotted headers."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
import polars as pl

from stancegraph.loaders.cells import MISSING
from stancegraph.loaders.tables.header import RAW, Layout

TEXTS = {"content", "rawContent", "text", "full_text", "username", "screen_name"}
NESTED = {
    *("user", "retweetedTweet", "quotedTweet", "inReplyToUser", "mentionedUsers", "hashtags"),
    *("outlinks", "links", "entities", "extended_tweet", "retweeted_status", "quoted_status"),
    *("user_mentions", "urls", "referenced_tweets", "author", "mentions", "public_metrics"),
    *("in_reply_to_user", "note_tweet", "__twarc"),
}
"""The keys whose values a reader looks into. Parsing the others would only cost time."""


def _layout(*required: str) -> Layout:
    groups = [[RAW + name for name in group.split("|")] for group in required]
    return Layout("objects", {}, groups, unless=["retweeted_id", "is_retweet"], is_literal=True)


LAYOUTS = [
    _layout("id", "date", "user|user.username", "content|rawContent"),
    _layout("id_str", "user|user.id_str", "text|full_text"),
    _layout("id", "author_id", "text", "referenced_tweets|entities"),
]


def headers_of_ids(headers: Sequence[str | None]) -> dict[str, str | None]:
    """The column whose gaps make pandas round it."""
    return {"replied_to_id": "inReplyToTweetId"} if "inReplyToTweetId" in headers else {}


def objects(batch: pl.DataFrame) -> Iterator[tuple[int, dict[str, Any]]]:
    names = [name for name in batch.columns if name.startswith(RAW)]
    paths = [name.removeprefix(RAW).split(".") for name in names]
    for line, *row in batch.select("line", *map(batch.get_column, names)).iter_rows():
        record: dict[str, Any] = {}
        for (*outer, key), cell in zip(paths, row, strict=True):
            is_empty = cell is None or (cell in MISSING and key not in TEXTS)
            if is_empty and outer:
                continue
            inner = record
            for step in outer:
                if not isinstance(inner.get(step), dict):
                    inner[step] = {}
                inner = inner[step]
            if not isinstance(inner.get(key), dict):
                inner[key] = None if is_empty else parsed(cell) if key in NESTED else cell
        yield line, record


def parsed(cell: str) -> Any:
    """JSON, or what Python prints. Nothing is run. Any other cell stays text."""
    try:
        return msgspec.json.decode(cell)
    except (msgspec.DecodeError, RecursionError):
        try:
            return _value(ast.parse(cell, mode="eval").body) or None
        except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            return cell


def _value(node: ast.expr | None) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.List(items) | ast.Tuple(items):
            return [_value(item) for item in items]
        case ast.Dict(keys, values):
            return dict(zip(map(_value, keys), map(_value, values), strict=True))
        case ast.Call(ast.Attribute(_, "datetime"), parts):
            return "{}-{:02}-{:02} {:02}:{:02}:{:02}".format(
                *map(_value, parts),
                0,
                0,
                0,
                0,
                0,
            )
        case ast.Call(_, _, keywords):
            return {keyword.arg: _value(keyword.value) for keyword in keywords}
    return None
