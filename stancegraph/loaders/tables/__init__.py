"""Read a table of any container as batches of strings: one reader per container."""

from collections.abc import Iterator

import polars as pl

from stancegraph.loaders.cells import filled
from stancegraph.loaders.problems import Problems
from stancegraph.loaders.sources import Source
from stancegraph.loaders.tables import delimited, json_lines, parquet, workbook
from stancegraph.loaders.tables.header import Header, HeaderFinder
from stancegraph.loaders.tables.lines import Lines

WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read(
    source: Source, finder: HeaderFinder, problems: Problems, encoding: str | None
) -> Iterator[tuple[Header, pl.DataFrame]]:
    """Batches with a column per field found, and each row's `line`. Empty rows are dropped."""
    mark = source.head(4)
    if mark == b"PAR1":
        batches = parquet.read(source, finder)
    elif mark in WORKBOOK_MARKS:
        batches = workbook.read(source, finder)
    else:
        batches = _read_text(source, finder, problems, encoding)
    cells = pl.exclude("line")
    for header, batch in batches:
        tidied = batch.with_columns(filled(cells.str.strip_chars()))
        yield header, tidied.filter(pl.any_horizontal(cells.is_not_null()))


def _read_text(
    source: Source, finder: HeaderFinder, problems: Problems, encoding: str | None
) -> Iterator[tuple[Header, pl.DataFrame]]:
    with source.open_text(encoding) as text:
        lines = Lines(text, str(source))
        reader = json_lines if json_lines.recognises(lines.head) else delimited
        yield from reader.read(lines, finder, problems)
