"""Per-user results as a table, and tables as files."""

import json
from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path

import polars as pl

from stancegraph.core.evaluation import Evaluation
from stancegraph.errors import InputError
from stancegraph.files import replacing, write_text
from stancegraph.graph import results
from stancegraph.report import evaluation_tables
from stancegraph.steps.workspace import Workspace

EXCEL_ROWS = 1_048_575
FORMULA = r"^\s*[=+\-@]"
NUMBER = r"^-\d+$"


def users(workspace: Workspace) -> pl.DataFrame:
    """A row per author and topic. A side's column is empty in other topics' rows."""
    with workspace.folder.exclusive():
        current = workspace.history().stances()
        authors, topics = results.read_stances(workspace.database(), current.values())
    frames = [
        authors.drop("key").with_columns(
            pl.lit(stances.topic.name).alias("topic"),
            pl.Series("silent", stances.silent),
            pl.Series("evidence", stances.evidence),
            pl.Series("stance", stances.stance),
            *(
                pl.Series(f"p_{side}", column)
                for side, column in zip(stances.topic.sides, stances.probabilities.T, strict=True)
            ),
        )
        for stances in topics
    ]
    return pl.concat(frames, how="diagonal")


def check_destination(path: Path, *more_endings: str) -> None:
    endings = [*WRITERS, *more_endings]
    if path.suffix.lower() not in endings:
        raise InputError(f"Cannot tell the format of {path}. End it in {', '.join(endings)}.")
    check_folder(path)


def check_folder(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to write {path.name} in.")


def write(table: pl.DataFrame, path: Path) -> None:
    with replacing(path) as draft:
        draft.touch(0o600)
        WRITERS[path.suffix.lower()](table, draft)


def write_evaluation(evaluation: Evaluation, path: Path) -> None:
    if path.suffix.lower() == ".tex":
        write_text(path, evaluation_tables.latex(evaluation))
    elif path.suffix.lower() == ".json":
        write_text(path, json.dumps(asdict(evaluation), indent=2, ensure_ascii=False) + "\n")
    else:
        write(pl.DataFrame(evaluation.scores, infer_schema_length=None), path)


def write_csv_parts(parts: Iterable[pl.DataFrame], path: Path) -> None:
    with replacing(path) as draft:
        draft.touch(0o600)
        with draft.open("wb") as file:
            for number, part in enumerate(parts):
                _as_text(part).write_csv(file, include_header=not number)


def _as_text(table: pl.DataFrame) -> pl.DataFrame:
    """A leading apostrophe stops a spreadsheet from running a cell as a formula."""
    cell = pl.col(pl.String)
    is_formula = cell.str.contains(FORMULA) & ~cell.str.contains(NUMBER)
    return table.with_columns(pl.when(is_formula).then("'" + cell).otherwise(cell).name.keep())


def _write_workbook(table: pl.DataFrame, path: Path) -> None:
    from xlsxwriter import Workbook

    if table.height > EXCEL_ROWS:
        raise InputError(f"{table.height:,} rows don't fit an Excel sheet. Use .csv or .parquet.")
    with Workbook(path, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        sheet.freeze_panes(1, 0)
        for number, row in enumerate([table.columns, *table.rows()]):
            sheet.write_row(number, 0, row)


WRITERS: dict[str, Callable[[pl.DataFrame, Path], object]] = {
    ".csv": lambda table, path: _as_text(table).write_csv(path),
    ".tsv": lambda table, path: _as_text(table).write_csv(path, separator="\t"),
    ".parquet": pl.DataFrame.write_parquet,
    ".jsonl": lambda table, path: table.write_ndjson(path),
    ".xlsx": _write_workbook,
}
