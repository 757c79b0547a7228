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
    platform = options.platform_name
    keys = batch.select(**{end: _key(platform, cells.present(pl.col(end))) for end in FOLLOWS})
    broken = keys["follower"].is_null() | keys["followee"].is_null()
    for row in batch.filter(broken).iter_rows(named=True):
        problems.reject(row.pop("line"), "an account is missing, or its id was rounded", str(row))
    return keys.filter(~broken)


def finish(rows: pl.DataFrame, options: ReadOptions, problems: Problems) -> Records:
    return Records.of(follows=rows)


def _key(platform: str, cell: pl.Expr) -> pl.Expr:
    # An id that looks like a handle is an alias of itself, so this finds it either way.
    return (
        pl.when(cells.could_be_handle(cell))
        .then(cells.handle_key(platform, cells.handle(cell)))
        .otherwise(cells.account_key(platform, cell))
    )
