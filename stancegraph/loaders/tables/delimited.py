"""CSV and its relatives, whatever the separator and the quoting."""

import csv
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any, TextIO

import polars as pl

from stancegraph.errors import InputError
from stancegraph.loaders.problems import Problems
from stancegraph.loaders.tables.header import BATCH_ROWS, ROWS_ABOVE_HEADER, Header, HeaderFinder

LONGEST_LINE = 16 << 20
HEAD_LINES = 2000
ROWS_PER_SLICE = 2000
"""Rows are turned into columns in slices small enough to stay in the processor's cache."""
SEPARATORS = {",": "CSV", "\t": "TSV", ";": "CSV", "|": "CSV"}
QUOTINGS: list[dict[str, Any]] = [
    {},
    {"escapechar": "\\", "doublequote": False},
    {"quoting": csv.QUOTE_NONE},
]

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))


class Lines:
    """A text file's lines, the first of which can be looked at before reading them all."""

    def __init__(self, text: TextIO, file: str) -> None:
        self._rest = self._bounded(text, file)
        self.head = list(islice(self._rest, HEAD_LINES))

    def __iter__(self) -> Iterator[str]:
        return chain(self.head, self._rest)

    @staticmethod
    def _bounded(text: TextIO, file: str) -> Iterator[str]:
        for line in iter(partial(text.readline, LONGEST_LINE), ""):
            if len(line) == LONGEST_LINE:
                raise InputError(f"{file} has a line of over {LONGEST_LINE:,} characters.")
            yield line


def read(
    lines: Lines, finder: HeaderFinder, problems: Problems
) -> Iterator[tuple[Header, pl.DataFrame]]:
    skipped, separator, names, header = _find_header(lines.head, finder)
    body = lines.head[skipped:]
    dialect = min(
        ({"delimiter": separator, "skipinitialspace": True, **quoting} for quoting in QUOTINGS),
        key=lambda dialect: _misfits(body, dialect, names, header),
    )
    rows = _rows(islice(lines, skipped, None), skipped, dialect, names, header, problems)
    schema = dict.fromkeys(header.positions, pl.String) | {"line": pl.Int64}
    while True:
        slices = []
        for _ in range(BATCH_ROWS // ROWS_PER_SLICE):
            if columns := list(zip(*islice(rows, ROWS_PER_SLICE), strict=True)):
                chosen = [columns[position] for position in (*header.positions.values(), -1)]
                slices.append(pl.DataFrame(dict(zip(schema, chosen, strict=True)), schema))
        if not slices:
            return
        yield header, pl.concat(slices, rechunk=True)


def _find_header(head: list[str], finder: HeaderFinder) -> tuple[int, str, list[str], Header]:
    tried = []
    for number, line in enumerate(head[:ROWS_ABOVE_HEADER], start=1):
        for separator, container in SEPARATORS.items():
            names = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            if header := finder.match(names, container):
                return number, separator, names, header
            tried.append(names)
    raise finder.refusal(tried)


def _misfits(body: list[str], dialect: dict[str, Any], names: list[str], header: Header) -> float:
    """How badly a way of quoting fits. The standard one keeps the benefit of any doubt."""
    problems = Problems("")
    if len(body) >= HEAD_LINES - ROWS_ABOVE_HEADER:
        body = [*body, '"\n']  # Closes a cell that the sample cuts, or else opens a last one.
    rows = list(_rows(body, 0, dialect, names, header, problems))
    lost = sum(record.count("\n") + 1 for *_, record in problems.rejected if record != '"')
    if dialect.get("quoting") != csv.QUOTE_NONE:
        return lost
    wrapped = sum(cell.startswith('"') and cell.endswith('"') for row in rows for cell in row[:-1])
    return lost + wrapped + sum(line.count(dialect["delimiter"]) < len(names) - 1 for line in body)


def _rows(
    lines: Iterable[str],
    skipped: int,
    dialect: dict[str, Any],
    names: list[str],
    header: Header,
    problems: Problems,
) -> Iterator[list[Any]]:
    """Rows of the header's width, each with its line number as one more cell."""
    pending: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            pending.append(line)
            yield line

    reader = csv.reader(remembered(), strict=True, **dialect)
    width, number = len(names), skipped + 1
    while True:
        row: list[Any] | None
        try:
            row, fault = next(reader, None), None
        except csv.Error:
            row, fault = _with_loose_quotes(pending, dialect), "a quotation mark is out of place"
        else:
            if row is None:
                return
        if row is not None and len(row) != width:
            is_blank = not "".join(row).strip()
            if is_blank or (len(row) > width and not "".join(row[width:]).strip()):
                row = (row + [""] * width)[:width]
            elif len(row) < width and _ends_early(row, pending, header):
                row += [""] * (width - len(row))
            else:
                row, fault = None, fault or f"{len(row)} cells where the header has {width}"
        if row is None:
            problems.reject(number, str(fault), "".join(pending).rstrip("\n"))
        elif row != names:  # Files that were joined end to end repeat their header.
            row.append(number)
            yield row
        number += len(pending)
        pending.clear()


def _ends_early(row: list[str], lines: list[str], header: Header) -> bool:
    """Whether a short row only lacks optional cells at its end, as typed rows often do."""
    return lines[-1].endswith("\n") and all(
        any(header.positions.get(name, len(row)) < len(row) for name in group)
        for group in header.layout.required
    )


def _with_loose_quotes(lines: list[str], dialect: dict[str, Any]) -> list[str] | None:
    """A single line, read leniently. Over several lines, a stray quote has swallowed records."""
    if len(lines) > 1 or lines[0].count('"') % 2:
        return None
    return next(csv.reader(lines, **dialect))
