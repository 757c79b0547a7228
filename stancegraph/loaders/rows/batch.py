"""What every format is read into."""

from dataclasses import dataclass
from typing import Literal

import polars as pl

Kind = Literal["posts", "profiles", "follows"]


@dataclass(frozen=True)
class Batch:
    kind: Kind
    format: str
    platform: str | None
    """None for a table that could be from any."""
    rows: pl.DataFrame
    """Text, in a column for each of the kind's fields that the file has, and each row's `line`."""
    as_asked: frozenset[str] = frozenset()
    """The fields found under a name that the user gave."""


def with_fields(rows: pl.DataFrame, fields: list[str]) -> pl.DataFrame:
    return rows.with_columns(
        pl.lit(None, pl.String).alias(name) for name in fields if name not in rows
    )
