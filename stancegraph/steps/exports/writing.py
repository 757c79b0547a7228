"""Tables as files, in the format that the name's ending asks for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import polars as pl

from stancegraph.core.spreadsheets import as_text
from stancegraph.errors import InputError
from stancegraph.files import PRIVATE, check_ending, replacing
from stancegraph.steps.exports import workbook

Parts = Iterator[pl.DataFrame]


def check_destination(path: Path | None, *more_endings: str) -> None:
    if path:
        check_ending(path, *WRITERS, *more_endings)


def check_new_destination(path: Path | None) -> None:
    """For a table that people go on to edit."""
    check_destination(path)
    if path and path.exists():
        raise InputError(f"{path} exists, and may hold someone's work. Name a new file.")


def write(table: pl.DataFrame, path: Path, answers: Sequence[str] = ()) -> None:
    """A workbook offers the `answers` to a coder."""
    if answers and is_workbook(path):
        with replacing(path, PRIVATE) as draft:
            workbook.write(table, draft, answers)
    else:
        write_parts([table], path)


def write_parts(parts: Iterable[pl.DataFrame], path: Path) -> None:
    """One table, from at least one part."""
    with replacing(path, PRIVATE) as draft:
        WRITERS[path.suffix.lower()](iter(parts), draft)


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def _write_delimited(separator: str, parts: Parts, path: Path) -> None:
    with path.open("wb") as file:
        for number, part in enumerate(parts):
            as_text(part).write_csv(file, separator=separator, include_header=not number)


def _write_lines(parts: Parts, path: Path) -> None:
    with path.open("wb") as file:
        for part in parts:
            part.write_ndjson(file)


def _write_parquet(parts: Parts, path: Path) -> None:
    from pyarrow.parquet import ParquetWriter

    first = next(parts).to_arrow()
    with ParquetWriter(path, first.schema, compression="zstd") as file:
        file.write_table(first)
        for part in parts:
            file.write_table(part.to_arrow())


WRITERS: dict[str, Callable[[Parts, Path], None]] = {
    ".csv": partial(_write_delimited, ","),
    ".tsv": partial(_write_delimited, "\t"),
    ".parquet": _write_parquet,
    ".jsonl": _write_lines,
    ".xlsx": lambda parts, path: workbook.write(pl.concat(parts), path),
}
