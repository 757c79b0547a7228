"""Judging the answer, and the other analyses of the graph."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from stancegraph.commands import options
from stancegraph.commands.output import line, paragraph, show, table
from stancegraph.gnn.settings import PATHS

if TYPE_CHECKING:
    from stancegraph.core.evaluation import Evaluation


@click.command()
@click.option("--full", is_flag=True, help="Every baseline and ablation of the paper. Resumes.")
@click.option("--folds", type=int, metavar="N", help="1 to 5.  [default: by size; 5 with --full]")
@click.option(
    "--truth", type=options.PATH, metavar="FILE", help="Your labels: an account and side."
)
@options.scores_file
@options.computing
@options.shared
def evaluate(**choices: Any) -> None:
    """Score the study's method beside others, on hidden posts or on your labels.

    \b
      stancegraph evaluate
      stancegraph evaluate --full -o tables.tex
      stancegraph evaluate --truth labels.csv
    """
    show(options.study().evaluate(**choices), print_evaluation)


@click.command()
@options.choice("--via", PATHS, "The path.")
@options.device
@options.shared
def similar(via: str, device: str) -> None:
    """Link each user to her 20 most similar by PathSim, as SIMILAR_TO."""
    found = options.study().similar(via, device=device)
    summary = f"SIMILAR_TO links {found.users:,} users to others, in {found.pairs:,} pairs."
    lack = f" That needs {via} of posts with hashtags that others have written."
    show(found, lambda _: line(summary if found.pairs else summary + lack))


def print_evaluation(evaluation: Evaluation) -> None:
    from stancegraph.report import evaluation_tables

    for part in evaluation_tables.tables(evaluation):
        line(part.title, bold=True)
        table(part.rows, part.header, right=range(1, len(part.header)))
        line()
    for note in evaluation_tables.notes(evaluation):
        paragraph(note)
