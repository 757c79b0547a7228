"""Read a table of any container as batches of strings: one reader per container."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from stancegraph.loaders import sources
from stancegraph.loaders.cells import filled
from stancegraph.loaders.problems import Problems
from stancegraph.loaders.source import Source
from stancegraph.loaders.tables import delimited, parquet, workbook
from stancegraph.loaders.tables.flat_objects import FlatObjects
from stancegraph.loaders.tables.header import Header, HeaderFinder, Layout
from stancegraph.loaders.tables.json_values import JsonFile
from stancegraph.loaders.tables.lines import Lines

if TYPE_CHECKING:
    import pandas as pd

WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

Batches = Iterator[tuple[Header, pl.DataFrame]]


def read(source: Source, finder: HeaderFinder, problems: Problems, encoding: str | None) -> Batches:
    """Batches with a column per field found, and each row's `line`. For anything but JSON."""
    mark = source.head(4)
    if mark == b"PAR1":
        batches = parquet.read(source, finder)
    elif mark in WORKBOOK_MARKS:
        batches = workbook.read(source, finder)
    else:
        batches = _read_text(source, finder, problems, encoding)
    for header, batch in batches:
        yield header, tidied(batch)


def read_typed(table: "str | Path | pd.DataFrame", layout: Layout) -> tuple[str, pl.DataFrame]:
    """What to call a small table of the user's, and its rows. None of them may be broken."""
    where = str(table) if isinstance(table, str | Path) else f"The {layout.name}"
    finder, problems = HeaderFinder(where, [layout], {}, []), Problems(where)
    if not isinstance(table, str | Path):
        records = table.astype("string").fillna("").rename(columns=str).to_dict("records")
        batches = [FlatObjects(finder, "").table(list(enumerate(records, start=1)))]
    elif (file := JsonFile(source := sources.single(table), None)).is_json():
        values = file.values(problems)
        rows = [(line, row if isinstance(row, dict) else {"listed": row}) for line, row in values]
        batches = [FlatObjects(finder, file.container).table(rows)]
    else:
        batches = list(read(source, finder, problems, None))
    problems.refuse_any()
    empty = pl.DataFrame(schema=dict.fromkeys(layout.fields, pl.String) | {"line": pl.Int64})
    return where, pl.concat([empty, *(tidied(batch) for _, batch in batches)], how="diagonal")


def tidied(batch: pl.DataFrame) -> pl.DataFrame:
    """Without padding in cells, and without empty rows."""
    cells = pl.exclude("line")
    trimmed = batch.with_columns(filled(cells.str.strip_chars()))
    return trimmed.filter(pl.any_horizontal(cells.is_not_null()))


def _read_text(
    source: Source, finder: HeaderFinder, problems: Problems, encoding: str | None
) -> Batches:
    with source.open_text(encoding) as text:
        yield from delimited.read(Lines(text, str(source)), finder, problems)
