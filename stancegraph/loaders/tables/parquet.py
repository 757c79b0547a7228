"""Parquet."""

from collections.abc import Iterator

import polars as pl
import pyarrow as pa
from pyarrow.parquet import ParquetFile

from stancegraph.errors import InputError
from stancegraph.loaders.sources import Source
from stancegraph.loaders.tables.header import BATCH_ROWS, Header, HeaderFinder


def read(source: Source, finder: HeaderFinder) -> Iterator[tuple[Header, pl.DataFrame]]:
    try:
        with source.open() as binary:
            file = ParquetFile(binary)
            names = file.schema_arrow.names
            header = finder.match(names, "Parquet")
            if not header:
                raise finder.refusal([names])
            wanted = {field: names[position] for field, position in header.positions.items()}
            first_row = 1
            for batch in file.iter_batches(BATCH_ROWS, columns=sorted(set(wanted.values()))):
                frame = pl.DataFrame(batch)
                columns = [_text(frame[name]).alias(field) for field, name in wanted.items()]
                rows = pl.int_range(first_row, first_row + frame.height, eager=True)
                yield header, pl.DataFrame([*columns, rows.alias("line")])
                first_row += frame.height
    except (pa.ArrowException, pl.exceptions.PolarsError) as error:
        raise InputError(f"Cannot read {source} as a plain Parquet table: {error}") from error


def _text(column: pl.Series) -> pl.Series:
    if isinstance(column.dtype, pl.Struct):
        return column.struct.json_encode()
    if isinstance(column.dtype, pl.List) and isinstance(column.dtype.inner, pl.Struct):
        return "[" + column.list.eval(pl.element().struct.json_encode()).list.join(",") + "]"
    if isinstance(column.dtype, pl.List | pl.Array):
        return column.cast(pl.List(pl.String)).list.join(" ")
    if column.dtype.is_float():
        return column.fill_nan(None).cast(pl.String)
    return column.cast(pl.String)
