"""Per-user results as a table, and tables as files."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from stancegraph.core.choices import SPREAD
from stancegraph.core.evaluation import Evaluation
from stancegraph.errors import InputError
from stancegraph.files import replacing, write_text
from stancegraph.graph import results
from stancegraph.report import evaluation_tables
from stancegraph.steps.sharing import Division
from stancegraph.steps.workspace import Workspace

if TYPE_CHECKING:
    from stancegraph.analytics.regression import Comparison
    from stancegraph.steps.seeding import Suggestion

EXCEL_ROWS = 1_048_575
FORMULA = r"^\s*[=+\-@]"
NUMBER = r"^-\d+$"


def users(workspace: Workspace) -> tuple[pl.DataFrame, bool]:
    """A row per author and topic, and whether the scores are calibrated.

    A side's column is empty in other topics' rows.
    """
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
    calibrated = all(run.settings["method"] == SPREAD for run in current.values())
    return pl.concat(frames, how="diagonal"), calibrated


def check_destination(path: Path, *more_endings: str) -> None:
    endings = [*WRITERS, *more_endings]
    if path.suffix.lower() not in endings:
        raise InputError(f"Cannot tell the format of {path}. End it in {', '.join(endings)}.")
    check_folder(path)


def check_new_destination(path: Path) -> None:
    """For a table that people go on to edit."""
    check_destination(path)
    if path.exists():
        raise InputError(f"{path} exists, and may hold someone's work. Name a new file.")


def check_folder(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to write {path.name} in.")


def write(table: pl.DataFrame, path: Path, answers: Sequence[str] = ()) -> None:
    """With `answers`, a workbook is laid out for coding and offers them in the column `side`."""
    with replacing(path) as draft:
        draft.touch(0o600)
        if answers and path.suffix.lower() == ".xlsx":
            _write_workbook(table, draft, answers)
        else:
            WRITERS[path.suffix.lower()](table, draft)


def write_shares(division: Division, path: Path) -> None:
    """A row per group and side."""
    variants = {variant.run: variant for variant in division.runs}
    rows = []
    for group in division.shares:
        for side, share in group.shares.items():
            row: dict[str, Any] = {
                "topic": group.topic,
                "run": group.run,
                "by": group.by,
                "group": group.group,
                "side": side,
                "share": share,
            }
            row["low"], row["high"] = group.intervals.get(side, (None, None))
            row["leaning"] = group.leaning[side]
            row |= {
                name: vars(group)[name] for name in ("with_evidence", "undecided", "no_evidence")
            }
            if found := group.corrected:
                row |= {"corrected": found.shares[side], "coded": found.coded}
                row["corrected_low"], row["corrected_high"] = found.intervals[side]
            if variant := variants.get(group.run or 0):
                row |= {
                    "method": variant.method,
                    "model": variant.model,
                    "filters": "; ".join(variant.filters),
                    "seeds": " ".join(variant.seeds[side]),
                }
            rows.append(row)
    if not rows:
        raise InputError("No group is large enough to write.")
    table = pl.DataFrame(rows, infer_schema_length=None)
    write(table.drop(name for name in ("run", "by") if table[name].dtype == pl.Null), path)


def write_regressions(compared: "Sequence[Comparison]", path: Path) -> None:
    rows = [asdict(one) for one in compared]
    for row in rows:
        row["gain_low"], row["gain_high"] = row.pop("gain_interval")
    write(pl.DataFrame(rows), path)


def write_suggestions(suggestions: "Sequence[Suggestion]", path: Path) -> None:
    """A table of seeds."""
    kinds = {"accounts": pl.Int64, "purity": pl.Float64, "silent": pl.Int64}
    schema = (
        dict.fromkeys(("topic", "hashtag", "side"), pl.String) | kinds | {"examples": pl.String}
    )
    rows = [asdict(one) | {"examples": "\n".join(one.examples)} for one in suggestions]
    write(pl.DataFrame(rows, schema), path)


def evaluation_writer(output: str | Path | None) -> Callable[[Evaluation], Evaluation]:
    """Checks the destination now, before the long work."""
    if output is not None:
        check_destination(Path(output), ".json", ".tex")

    def written(evaluation: Evaluation) -> Evaluation:
        if output is not None:
            _write_evaluation(evaluation, Path(output))
        return evaluation

    return written


def _write_evaluation(evaluation: Evaluation, path: Path) -> None:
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


def _write_workbook(table: pl.DataFrame, path: Path, answers: Sequence[str] = ()) -> None:
    from xlsxwriter import Workbook

    if table.height > EXCEL_ROWS:
        raise InputError(f"{table.height:,} rows don't fit an Excel sheet. Use .csv or .parquet.")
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
        for number, row in enumerate([table.columns, *table.rows()]):
            sheet.write_row(number, 0, row)


WRITERS: dict[str, Callable[[pl.DataFrame, Path], object]] = {
    ".csv": lambda table, path: _as_text(table).write_csv(path),
    ".tsv": lambda table, path: _as_text(table).write_csv(path, separator="\t"),
    ".parquet": pl.DataFrame.write_parquet,
    ".jsonl": lambda table, path: table.write_ndjson(path),
    ".xlsx": _write_workbook,
}
