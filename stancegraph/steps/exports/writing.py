"""Tables as files, in the format that the name's ending asks for."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path

import polars as pl

from stancegraph.core.spreadsheets import as_text
from stancegraph.errors import InputError
from stancegraph.files import check_ending, replacing

EXCEL_ROWS, EXCEL_CHARACTERS = 1_048_575, 32_767


def check_destination(path: Path | None, *more_endings: str) -> None:
    if path:
        check_ending(path, *WRITERS, *more_endings)


def check_new_destination(path: Path | None) -> None:
    """For a table that people go on to edit."""
    check_destination(path)
    if path and path.exists():
        raise InputError(f"{path} exists, and may hold someone's work. Name a new file.")


def write(table: pl.DataFrame, path: Path, answers: Sequence[str] = ()) -> None:
    """With `answers`, a workbook is laid out for coding and offers them in the column `side`."""
    with replacing(path) as draft:
        draft.touch(0o600)
        if answers and path.suffix.lower() == ".xlsx":
            _write_workbook(table, draft, answers)
        else:
            WRITERS[path.suffix.lower()](table, draft)


def write_csv_parts(parts: Iterable[pl.DataFrame], path: Path) -> None:
    with replacing(path) as draft:
        draft.touch(0o600)
        with draft.open("wb") as file:
            for number, part in enumerate(parts):
                as_text(part).write_csv(file, include_header=not number)


def _write_workbook(table: pl.DataFrame, path: Path, answers: Sequence[str] = ()) -> None:
    from xlsxwriter import Workbook

    if table.height > EXCEL_ROWS:
        raise InputError(f"{table.height:,} rows don't fit an Excel sheet. Use .csv or .parquet.")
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


WRITERS: dict[str, Callable[[pl.DataFrame, Path], object]] = {
    ".csv": lambda table, path: as_text(table).write_csv(path),
    ".tsv": lambda table, path: as_text(table).write_csv(path, separator="\t"),
    ".parquet": pl.DataFrame.write_parquet,
    ".jsonl": lambda table, path: table.write_ndjson(path),
    ".xlsx": _write_workbook,
}
