"""The seed table: a `hashtag` or an account, its `side`, and optionally the `topic`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import polars as pl

from stancegraph.core.hashtags import fold
from stancegraph.core.seeds import DEFAULT_TOPIC, Topic, is_cannot_tell, shown_account
from stancegraph.errors import InputError
from stancegraph.loaders import cells, tables
from stancegraph.loaders.tables.header import Layout

if TYPE_CHECKING:
    import pandas as pd

Seeds: TypeAlias = "str | Path | Mapping[str, Sequence[str]] | pd.DataFrame"
"""A file, hashtags and @handles by side, or a data frame with the file's columns."""

LAYOUT = Layout(
    "seeds",
    {
        "hashtag": ["hashtags", "tag", "seed"],
        "user_id": [],
        "username": ["account", "handle", "screen_name"],
        "side": ["stance"],
        "topic": [],
    },
    required=[("hashtag", "user_id", "username"), ("side",)],
    needs="A table of seeds needs hashtag, user_id or username, and side.",
    rows_may_stop_anywhere=True,
)
LONGEST_NAME = 100
MOST_SIDES = 100


def read(seeds: Seeds) -> list[Topic]:
    if isinstance(seeds, Mapping):
        where, rows = "The seeds", _of_sides(seeds)
    else:
        where, rows = tables.read_typed(seeds, LAYOUT)
    rows = rows.select(
        "line",
        side=one_spelling(_name("side"), within=_name("topic").str.to_lowercase()),
        topic=one_spelling(_name("topic").fill_null(DEFAULT_TOPIC)),
        seeds=typed_hashtags(),
        account=_account(),
    )
    listed: dict[str, dict[str, str | None]] = defaultdict(dict)
    for line, side, topic, hashtags, account in rows.rows():
        seeds = list(filter(None, [*(hashtags or ()), account]))
        if not seeds:
            raise InputError(
                f"{where}, line {line}: the hashtag is missing, or the account is no usable id or "
                "handle."
            )
        if max(len(topic), len(side or "")) > LONGEST_NAME:
            raise InputError(f"{where}, line {line}: a name has over {LONGEST_NAME} characters.")
        for seed in seeds:
            # A sheet that is only partly coded can serve as seeds.
            if not seed.startswith("#") and is_cannot_tell(side or ""):
                continue
            if listed[topic].setdefault(seed, side) != side:
                advice = "; an empty side marks a hashtag that both camps use" * seed.startswith(
                    "#"
                )
                raise InputError(
                    f"{where}, line {line}: {shown_account(seed)} is listed for both "
                    f"{listed[topic][seed] or 'no side'} and {side or 'no side'}. Keep one "
                    f"row{advice}."
                )
    if not listed:
        raise InputError(f"{where}: there are no hashtags below the header.")
    return [_topic(name, listed[name], where) for name in sorted(listed)]


def typed_hashtags() -> pl.Expr:
    """Each with its `#`. A handle among them keeps its `@`."""
    pieces = pl.col("hashtag").str.replace_all(r"[,;|#\uff03\p{Cc}]", "\n").str.split("\n")
    piece = pl.element().str.strip_chars().replace("", None)
    is_handle = piece.str.starts_with("@")
    return pieces.list.eval(
        pl.when(is_handle).then(cells.account_key("", piece)).otherwise("#" + fold(piece))
    )


def _account() -> pl.Expr:
    by_handle = cells.id_or_handle_key("", pl.col("username"))
    return pl.coalesce(cells.account_key("", pl.col("user_id")), by_handle)


def _of_sides(seeds: Mapping[str, Sequence[str]]) -> pl.DataFrame:
    rows = [
        (hashtag, None, None, str(side), None)
        for side, hashtags in seeds.items()
        for hashtag in ([hashtags] if isinstance(hashtags, str) else hashtags)
    ]
    table = pl.DataFrame(rows, dict.fromkeys(LAYOUT.fields, pl.String), orient="row")
    return table.with_row_index("line", 1)


def _name(column: str) -> pl.Expr:
    return cells.typed_name(pl.col(column))


def one_spelling(name: pl.Expr, within: pl.Expr | None = None) -> pl.Expr:
    """`Left` and `left` are one side, under the commoner spelling."""
    groups = [name.str.to_lowercase().alias("name"), *([] if within is None else [within])]
    return name.mode().max().over(groups)


def _topic(name: str, side_of: dict[str, str | None], where: str) -> Topic:
    def seeds(wanted: str | None, are_hashtags: bool) -> list[str]:
        found = (seed for seed, side in side_of.items() if side == wanted)
        return sorted(
            seed.removeprefix("#") for seed in found if seed.startswith("#") == are_hashtags
        )

    sides = sorted(set(filter(None, side_of.values())))
    if not 2 <= len(sides) <= MOST_SIDES:
        found = f"only the side {sides[0]!r}" if len(sides) == 1 else f"{len(sides)} sides"
        raise InputError(f"{where}: topic {name!r} has {found}. It needs from 2 to {MOST_SIDES}.")
    accounts = {side: known for side in sides if (known := seeds(side, False))}
    return Topic(name, {side: seeds(side, True) for side in sides}, seeds(None, True), accounts)
