"""A table of who follows whom."""

import polars as pl

from stancegraph.core.posts import FOLLOWS, Records
from stancegraph.loaders import cells
from stancegraph.loaders.options import ReadOptions
from stancegraph.loaders.problems import Problems
from stancegraph.loaders.tables.header import Layout

LAYOUT = Layout(
    "follows",
    {"follower": ["follower_id"], "followee": ["followee_id"]},
    required=[("follower",), ("followee",)],
)


def read_batch(batch: pl.DataFrame, options: ReadOptions, problems: Problems) -> pl.DataFrame:
    cell, platform = cells.present(pl.col(*FOLLOWS)), options.platform_name
    # An id that looks like a handle is an alias of itself, so this finds it either way.
    keys = batch.select(
        pl.when(cells.could_be_handle(cell))
        .then(cells.handle_key(platform, cells.handle(cell)))
        .otherwise(cells.account_key(platform, cell))
        .name.keep()
    )
    broken = keys["follower"].is_null() | keys["followee"].is_null()
    for row in batch.filter(broken).iter_rows(named=True):
        problems.reject(row.pop("line"), "an account is missing, or its id was rounded", str(row))
    return keys.filter(~broken)


def finish(rows: pl.DataFrame, options: ReadOptions, problems: Problems) -> Records:
    return Records.of(follows=rows)
