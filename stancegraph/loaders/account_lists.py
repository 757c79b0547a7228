"""A list of accounts that a user names, such as bots or news outlets."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

import polars as pl

from stancegraph.errors import InputError
from stancegraph.loaders import sources, tables
from stancegraph.loaders.rows import profiles
from stancegraph.loaders.tables.header import HeaderFinder

Accounts: TypeAlias = str | Path | Iterable[str | int]
"""A file, or the ids and handles themselves."""


def read(accounts: Accounts, platform: str) -> list[str]:
    """Their keys."""
    if isinstance(accounts, str | Path):
        where, finder = str(accounts), HeaderFinder(str(accounts), [profiles.LIST_LAYOUT], {}, [])
        batches = tables.read_small(sources.single(accounts), finder)
    else:
        where, names = (
            "The list",
            pl.Series([str(name).strip() for name in accounts], dtype=pl.String),
        )
        batches = [names.to_frame("listed").with_row_index("line", 1)]
    keys: set[str] = set()
    for batch in batches:
        rows = profiles.with_author(batch, platform)
        for line in rows.filter(pl.col("author").is_null())["line"]:
            raise InputError(
                f"{where}, line {line}: the account is missing, or its id was rounded."
            )
        keys.update(rows["author"])
    if not keys:
        raise InputError(f"{where} names no account.")
    return sorted(keys)
