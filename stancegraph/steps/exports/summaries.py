"""Aggregate results as files."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from stancegraph.core.evaluation import Evaluation
from stancegraph.errors import InputError
from stancegraph.files import write_text
from stancegraph.report import evaluation_tables
from stancegraph.steps.exports.writing import check_destination, write
from stancegraph.steps.sharing import Division

if TYPE_CHECKING:
    from stancegraph.analytics.regression import Comparison
    from stancegraph.steps.seeding import Suggestion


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
