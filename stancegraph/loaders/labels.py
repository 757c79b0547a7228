"""A user's own labels: an account, its `side`, and optionally the `topic`."""

from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import polars as pl

from stancegraph.loaders import account_lists, cells, tables
from stancegraph.loaders.rows import profiles
from stancegraph.loaders.tables.header import Layout

if TYPE_CHECKING:
    import pandas as pd

Labels: TypeAlias = "str | Path | pd.DataFrame"

LAYOUT = Layout(
    "labels",
    {
        **{name: profiles.LAYOUT.fields[name] for name in profiles.AUTHOR},
        "side": ["stance", "label", "truth"],
        "topic": [],
    },
    required=[tuple(profiles.AUTHOR), ("side",)],
    needs="A table of labels needs user_id or username, and side.",
    rows_may_stop_anywhere=True,
)


def read(labels: Labels, platform: str) -> pl.DataFrame:
    """Each account's key as `listed`, with `side` and `topic`. An empty side is no label."""
    where, table = tables.read_typed(labels, LAYOUT)
    rows = table.with_columns(cells.typed_name(pl.col("side", "topic"))).drop_nulls("side")
    return rows.select("side", "topic", listed=account_lists.keys(rows, platform, where)).unique()
