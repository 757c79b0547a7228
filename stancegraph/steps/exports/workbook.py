"""A table as an Excel workbook, in which text stays text."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import polars as pl

from stancegraph.errors import InputError

EXCEL_ROWS, EXCEL_CHARACTERS = 1_048_575, 32_767


def check_rows(count: int) -> None:
    if count > EXCEL_ROWS:
        raise InputError(f"{count:,} rows don't fit an Excel sheet. Use .csv or .parquet.")


def write(table: pl.DataFrame, path: Path, answers: Sequence[str] = ()) -> None:
    """With `answers`, it is laid out for coding and offers them in the column `side`."""
    from xlsxwriter import Workbook

    check_rows(table.height)
    table = table.with_columns(pl.col(pl.Datetime).dt.to_string("%Y-%m-%dT%H:%M:%SZ"))
    for column in table.select(pl.col(pl.String)):
        if (column.str.len_chars() > EXCEL_CHARACTERS).any():
            raise InputError(
                f"A cell of {column.name} is too long for Excel. Use .csv or .parquet."
            )
    with Workbook(path, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        sheet.freeze_panes(1, 0)
        if answers:
            wrapped = workbook.add_format({"text_wrap": True, "valign": "top"})
            for number, name in enumerate(table.columns):
                sheet.set_column(
                    number, number, {"posts": 110, "text": 110, "bio": 35}.get(name, 20), wrapped
                )
            side = table.get_column_index("side")
            # A list on a sheet of its own can be of any length, and hold commas.
            hidden = workbook.add_worksheet("answers")
            for number, answer in enumerate(answers):
                hidden.write_string(number, 0, answer)
            choice = {"validate": "list", "source": f"=answers!$A$1:$A${len(answers)}"}
            sheet.data_validation(1, side, table.height, side, choice)
            hidden.hide()
        for number, row in enumerate(chain([table.columns], table.iter_rows())):
            sheet.write_row(number, 0, row)
