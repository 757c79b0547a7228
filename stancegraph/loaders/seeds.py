"""The seed table: `hashtag`, `side` and optionally `topic`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import polars as pl

from stancegraph.core.hashtags import fold
from stancegraph.core.seeds import DEFAULT_TOPIC, Topic
from stancegraph.errors import InputError
from stancegraph.loaders import cells, tables
from stancegraph.loaders.tables.header import Layout

if TYPE_CHECKING:
    import pandas as pd

Seeds: TypeAlias = "str | Path | Mapping[str, Sequence[str]] | pd.DataFrame"
"""A file, hashtags by side, or a data frame with the file's columns."""

LAYOUT = Layout(
    "seeds",
    {"hashtag": ["hashtags", "tag"], "side": ["stance"], "topic": []},
    required=[("hashtag",), ("side",)],
    needs="A table of seeds needs hashtag, and side.",
    rows_may_stop_anywhere=True,
)
LONGEST_NAME = 100
MOST_SIDES = 100


def read(seeds: Seeds) -> list[Topic]:
    if isinstance(seeds, Mapping):
        where, rows = "The seeds", _of_sides(seeds)
    else:
        where, rows = tables.read_typed(seeds, LAYOUT)
    rows = rows.with_columns(
        pl.col("hashtag").str.replace_all(r"[,;|#\uff03\p{Cc}]", "\n").str.split("\n"),
        side=_one_spelling(_name("side"), within=_name("topic").str.to_lowercase()),
        topic=_one_spelling(_name("topic").fill_null(DEFAULT_TOPIC)),
    ).with_columns(
        pl.col("hashtag").list.eval(fold(pl.element().str.strip_chars()).replace("", None))
    )
    listed: dict[str, dict[str, str | None]] = defaultdict(dict)
    for line, topic, side, hashtags in rows.select("line", "topic", "side", "hashtag").rows():
        if not any(hashtags or ()):
            raise InputError(f"{where}, line {line}: the hashtag is missing.")
        if max(len(topic), len(side or "")) > LONGEST_NAME:
            raise InputError(f"{where}, line {line}: a name has over {LONGEST_NAME} characters.")
        for hashtag in filter(None, hashtags):
            if listed[topic].setdefault(hashtag, side) != side:
                raise InputError(
                    f"{where}, line {line}: #{hashtag} is listed for both "
                    f"{listed[topic][hashtag] or 'no side'} and {side or 'no side'}. Keep one row; "
                    "an empty side marks a hashtag that both camps use."
                )
    if not listed:
        raise InputError(f"{where}: there are no hashtags below the header.")
    return [_topic(name, listed[name], where) for name in sorted(listed)]


def _of_sides(seeds: Mapping[str, Sequence[str]]) -> pl.DataFrame:
    rows = [
        (hashtag, str(side), None)
        for side, hashtags in seeds.items()
        for hashtag in ([hashtags] if isinstance(hashtags, str) else hashtags)
    ]
    table = pl.DataFrame(rows, dict.fromkeys(LAYOUT.fields, pl.String), orient="row")
    return table.with_row_index("line", 1)


def _name(column: str) -> pl.Expr:
    return cells.typed_name(pl.col(column))


def _one_spelling(name: pl.Expr, within: pl.Expr | None = None) -> pl.Expr:
    """`Left` and `left` are one side, under the commoner spelling."""
    groups = [name.str.to_lowercase().alias("name"), *([] if within is None else [within])]
    return name.mode().max().over(groups)


def _topic(name: str, side_of: dict[str, str | None], where: str) -> Topic:
    def hashtags(wanted: str | None) -> list[str]:
        return sorted(hashtag for hashtag, side in side_of.items() if side == wanted)

    sides = sorted(set(filter(None, side_of.values())))
    if not 2 <= len(sides) <= MOST_SIDES:
        found = f"only the side {sides[0]!r}" if len(sides) == 1 else f"{len(sides)} sides"
        raise InputError(f"{where}: topic {name!r} has {found}. It needs from 2 to {MOST_SIDES}.")
    return Topic(name, {side: hashtags(side) for side in sides}, hashtags(None))
