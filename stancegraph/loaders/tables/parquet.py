"""Parquet."""

from collections.abc import Iterator
from typing import BinaryIO

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import FileMetaData, ParquetFile

from stancegraph.errors import InputError
from stancegraph.loaders import packing
from stancegraph.loaders.source import Source
from stancegraph.loaders.tables.header import BATCH_ROWS, Header, HeaderFinder


def read(source: Source, finder: HeaderFinder) -> Iterator[tuple[Header, pl.DataFrame]]:
    try:
        with source.open_seekable() as binary:
            file = ParquetFile(binary)
            names = file.schema_arrow.names
            header = finder.match(names, "Parquet")
            if not header:
                raise finder.refusal([names])
            wanted = {field: names[position] for field, position in header.positions.items()}
            first_row = 1
            for frame in _frames(source, binary, file.metadata, sorted(set(wanted.values()))):
                columns = [_text(frame[name]).alias(field) for field, name in wanted.items()]
                rows = pl.int_range(first_row, first_row + frame.height, eager=True)
                yield header, pl.DataFrame([*columns, rows.alias("line")])
                first_row += frame.height
    except (pa.ArrowException, pl.exceptions.PolarsError) as error:
        raise InputError(f"Cannot read {source} as a plain Parquet table: {error}") from error


def _frames(
    source: Source, binary: BinaryIO, about: FileMetaData, columns: list[str]
) -> Iterator[pl.DataFrame]:
    """Repeated texts are measured while each is still held once."""
    groups = [about.row_group(number) for number in range(about.num_row_groups)]
    chunks = [group.column(number) for group in groups for number in range(about.num_columns)]
    stated = sum(chunk.total_uncompressed_size + chunk.num_values for chunk in chunks)
    packing.check(source, stated, source.size())
    repeating = {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page}
    whole = ParquetFile(binary, metadata=about).schema_arrow
    file, size = ParquetFile(binary, read_dictionary=sorted(repeating)), 0
    for batch in file.iter_batches(BATCH_ROWS, columns=columns):
        size += sum(map(_unpacked_size, batch.columns))
        packing.check(source, size, source.size())
        yield pl.DataFrame(batch.cast(pa.schema(map(whole.field, batch.schema.names))))


def _unpacked_size(cells: pa.Array) -> int:
    if pa.types.is_dictionary(cells.type):
        return pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0
    if pa.types.is_struct(cells.type):
        return sum(map(_unpacked_size, cells.flatten()))
    return _unpacked_size(cells.flatten()) if hasattr(cells.type, "value_field") else cells.nbytes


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
