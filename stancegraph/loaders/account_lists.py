"""A list of accounts that a user names, such as bots or news outlets."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

import polars as pl

from stancegraph.errors import InputError
from stancegraph.loaders import tables
from stancegraph.loaders.rows import profiles

Accounts: TypeAlias = str | Path | Iterable[str | int]
"""A file, or the ids and handles themselves."""


def read(accounts: Accounts, platform: str) -> list[str]:
    """Their keys."""
    if isinstance(accounts, str | Path):
        where, table = tables.read_typed(accounts, profiles.LIST_LAYOUT)
    else:
        names = pl.Series("listed", [str(name).strip() for name in accounts], pl.String)
        where, table = "The list", names.to_frame().with_row_index("line", 1)
    if table.is_empty():
        raise InputError(f"{where} names no account.")
    return keys(table, platform, where).unique().sort().to_list()


def keys(table: pl.DataFrame, platform: str, where: str) -> pl.Series:
    rows = profiles.with_author(table, platform)
    for line in rows.filter(pl.col("author").is_null())["line"]:
        raise InputError(f"{where}, line {line}: the account is missing, or its id was rounded.")
    return rows["author"]
