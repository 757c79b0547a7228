"""Excel workbooks. Every sheet that has the right columns is read."""

from collections.abc import Iterator
from typing import Any

import polars as pl
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from stancegraph.loaders.problems import UnrecognisedError
from stancegraph.loaders.source import Source
from stancegraph.loaders.tables.header import ROWS_ABOVE_HEADER, Header, HeaderFinder

EXACT_DIGITS = 15
"""Excel keeps no more digits of a number."""


def read(source: Source, finder: HeaderFinder) -> Iterator[tuple[Header, pl.DataFrame]]:
    tried: list[list[str]] = []
    is_read = False
    for rows in _sheets(source):
        top = [[_text(cell) for cell in row] for row in rows[: 2 * ROWS_ABOVE_HEADER]]
        tried += top[:ROWS_ABOVE_HEADER]
        if found := _find_header(top, finder):
            above, header = found
            columns = [
                pl.Series(name, [_text(cells[position]) for cells in rows[above:]], pl.String)
                for name, position in header.positions.items()
            ]
            lines = pl.int_range(above + 1, len(rows) + 1, eager=True).alias("line")
            yield header, pl.DataFrame([*columns, lines])
            is_read = True
    if not is_read:
        raise finder.refusal(tried)


def _find_header(top: list[list[str]], finder: HeaderFinder) -> tuple[int, Header] | None:
    for number, row in enumerate(top[:ROWS_ABOVE_HEADER], start=1):
        if header := finder.match(row, "Excel"):
            return number, header
    return finder.guess(top, "Excel")


def _sheets(source: Source) -> Iterator[list[list[Any]]]:
    try:
        with source.open_seekable() as binary:
            workbook = CalamineWorkbook.from_filelike(binary)
        for sheet in workbook.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
                yield cells.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise UnrecognisedError(f"Cannot read {source} as a workbook: {error}") from error


def _text(cell: Any) -> str:
    if isinstance(cell, bool) or not isinstance(cell, int | float):
        return str(cell)
    if abs(cell) >= 10**EXACT_DIGITS:
        return f"{cell:.{EXACT_DIGITS - 1}e}"
    return str(int(cell)) if cell == int(cell) else str(cell)
