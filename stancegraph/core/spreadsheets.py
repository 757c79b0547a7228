"""Keeping users' text as text in a spreadsheet."""

import polars as pl

FORMULA = r"^\s*[=+\-@]"
NUMBER = r"^-\d+$"


def as_text(table: pl.DataFrame) -> pl.DataFrame:
    """A leading apostrophe stops a spreadsheet from running a cell as a formula."""
    cell = pl.col(pl.String)
    is_formula = cell.str.contains(FORMULA) & ~cell.str.contains(NUMBER)
    return table.with_columns(pl.when(is_formula).then("'" + cell).otherwise(cell).name.keep())
