"""CSV and its relatives, whatever the separator and the quoting.

Polars parses each run of perfectly regular rows. From the first row that isn't, Python's slower
reader takes the rest of the block, because it can say which line is wrong and carry on.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

import polars as pl

from stancegraph.loaders.problems import Problems
from stancegraph.loaders.tables.header import ROWS_ABOVE_HEADER, Header, HeaderFinder
from stancegraph.loaders.tables.lines import LONGEST_LINE, Lines

SEPARATORS = {",": "CSV", "\t": "TSV", ";": "CSV", "|": "CSV"}
STANDARD: dict[str, Any] = {}
BACKSLASHED = {"escapechar": "\\"}
UNQUOTED = {"quoting": csv.QUOTE_NONE}
WIDEST_FOR_POLARS = 200
PARTS_PER_BATCH = 16

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))


@dataclass(frozen=True)
class _Shape:
    header: Header
    names: list[str]
    separator: str
    quoting: dict[str, Any]

    def reader(self, lines: Iterable[str]) -> Iterator[list[Any]]:
        return csv.reader(
            lines, delimiter=self.separator, skipinitialspace=True, strict=True, **self.quoting
        )


def read(
    lines: Lines, finder: HeaderFinder, problems: Problems
) -> Iterator[tuple[Header, pl.DataFrame]]:
    done, shape = _find_header(lines.head, finder)
    shapes = [replace(shape, quoting=quoting) for quoting in (STANDARD, BACKSLASHED, UNQUOTED)]
    if _misfits(lines.head[done:], shape, lines.has_more):
        shape = min(shapes, key=lambda shape: _misfits(lines.head[done:], shape, lines.has_more))
    # Files that were joined end to end repeat their header.
    is_header = pl.all_horizontal(
        bool(shape.header.names),
        *(
            pl.col(field).str.strip_chars("\ufeff ").eq_missing(shape.names[position].strip())
            for field, position in shape.header.positions.items()
        ),
    )
    list(islice(lines, done))
    parts = _parts(lines, done, shape, problems)
    while batch := list(islice(parts, PARTS_PER_BATCH)):
        yield shape.header, pl.concat(batch, rechunk=True).filter(~is_header)


def _parts(lines: Lines, done: int, shape: _Shape, problems: Problems) -> Iterator[pl.DataFrame]:
    positions = shape.header.positions
    schema = dict.fromkeys(positions, pl.String) | {"line": pl.Int64}
    while block := lines.block():
        regular, rest = _split_regular(block, shape)
        if regular:
            table, used = _read_regular(regular, done, shape)
            yield table
            done += used
        if left := io.StringIO(rest).readlines():
            # The last record may run on beyond the block.
            rows, used = _read_carefully(chain(left, lines), len(left), done, shape, problems)
            columns = [[row[position] for row in rows] for position in (*positions.values(), -1)]
            yield pl.DataFrame(dict(zip(schema, columns, strict=True)), schema)
            done += used


def _find_header(head: list[str], finder: HeaderFinder) -> tuple[int, _Shape]:
    tried = []
    for number, line in enumerate(head[:ROWS_ABOVE_HEADER], start=1):
        for separator, container in SEPARATORS.items():
            names = _cells(line, separator)
            if header := finder.match(names, container):
                return number, _Shape(header, names, separator, STANDARD)
            tried.append(names)
    for separator, container in (SEPARATORS | {" ": "text"}).items():
        rows = [_cells(line, separator) for line in head[: 2 * ROWS_ABOVE_HEADER]]
        if guessed := finder.guess(rows, container):
            above, header = guessed
            return above, _Shape(header, rows[above], separator, STANDARD)
    raise finder.refusal(tried)


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _misfits(body: list[str], shape: _Shape, is_sample: bool) -> int:
    """How badly a way of quoting fits the start of a file."""
    problems = Problems("")
    rows, _ = _read_carefully(body, len(body) // (1 + is_sample), 0, shape, problems)
    records = pl.concat(problems.rejected())["record"]
    lost = len(records) + int(records.str.count_matches("\n").sum())
    if shape.quoting != UNQUOTED:
        return lost
    wrapped = sum(bool(re.fullmatch('".*"', cell)) for row in rows for cell in row[:-1])
    return lost + wrapped + sum(line.count(shape.separator) < len(shape.names) - 1 for line in body)


def _split_regular(block: str, shape: _Shape) -> tuple[str, str]:
    if shape.quoting != STANDARD or len(shape.names) > WIDEST_FOR_POLARS:
        return "", block
    separator = rf"\x{ord(shape.separator):02x}"
    cell = rf'(?:(?:"[^"]*")+|[^"\n{separator}]*)'
    rows = rf"^(?:{cell}(?:{separator}{cell}){{{len(shape.names) - 1}}}\n)+"
    rest = pl.Series([block]).str.replace(rows, "")[0]
    return block[: len(block) - len(rest)], rest


def _read_regular(text: str, done: int, shape: _Shape) -> tuple[pl.DataFrame, int]:
    """The rows with their line numbers, and the lines they took."""
    table = pl.read_csv(
        text.encode(), has_header=False, separator=shape.separator, infer_schema=False
    )
    spans = 1 + pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True)).cast(pl.Int64)
    numbered = table.select(
        **{field: pl.nth(position) for field, position in shape.header.positions.items()},
        line=done + 1 + spans.cum_sum() - spans,
    )
    return numbered, text.count("\n")


def _read_carefully(
    lines: Iterable[str], at_least: int, done: int, shape: _Shape, problems: Problems
) -> tuple[list[list[Any]], int]:
    """Rows of the header's width, each with its line number added, and the lines they took."""
    record: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            record.append(line)
            yield line

    reader, rows, used = shape.reader(remembered()), [], 0
    while used < at_least:
        try:
            row = _fitted(next(reader), record, shape)
        except csv.Error:
            row = _without_spaces_after_quotes(record, shape)
        if isinstance(row, str):
            problems.reject(done + used + 1, row, "".join(record).rstrip("\n"))
        else:
            rows.append([*row, done + used + 1])
        used += len(record)
        record.clear()
    return rows, used


def _without_spaces_after_quotes(record: list[str], shape: _Shape) -> list[str] | str:
    """Any other text after a closing mark may mean that a stray one has swallowed records."""
    padding = rf'(?<=") +(?={re.escape(shape.separator)}|$)'
    try:
        row = next(shape.reader(re.sub(padding, "", line) for line in record))
    except csv.Error:
        return "a quotation mark is out of place"
    return _fitted(row, record, shape)


def _fitted(row: list[str], record: list[str], shape: _Shape) -> list[str] | str:
    """The row at the header's width, or the reason why it cannot be."""
    width, positions, layout = len(shape.names), shape.header.positions, shape.header.layout
    if len(row) >= width:
        fits = not "".join(row[width:]).strip()
    elif layout.rows_may_stop_anywhere or not "".join(row).strip():
        fits = True
    else:
        # Typed rows often stop after the last cell that they need. A cut file just stops.
        fits = record[-1].endswith("\n") and all(
            any(positions.get(field, width) < len(row) for field in group)
            for group in layout.required
        )
    return (row + [""] * width)[:width] if fits else f"{len(row)} cells instead of {width}"
