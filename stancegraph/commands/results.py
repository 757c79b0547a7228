"""Getting results out."""

import json
from pathlib import Path
from typing import Any

import click

from stancegraph.commands import options
from stancegraph.commands.output import line, show, table
from stancegraph.core.trees import VECTORS


@click.command()
@options.output("[default: in the study]")
@options.shared
def report(output: Path | None) -> None:
    """Write the report: one offline HTML file, with aggregates only."""
    path = options.study().report(output)
    show({"report": path}, lambda _: line(str(path)))


@click.group()
def export() -> None:
    """Write results to a file."""


@export.command()
@options.output("A .csv, .tsv, .xlsx, .parquet or .jsonl file.", required=True)
@options.shared
def users(output: Path) -> None:
    """One row per author and topic, with stance and probabilities."""
    table = options.study().export_users(output)
    rows, calibrated = len(table), table.attrs["calibrated"]
    written = f"Wrote {rows:,} rows to {output}."
    written += "" if calibrated else " The p_ columns are uncalibrated scores."
    show({"file": output, "rows": rows, "calibrated": calibrated}, lambda _: line(written))


@export.command()
@options.output("A sparse matrix as .npz, or a table.", required=True)
@click.option(
    "--kind", type=click.Choice(VECTORS), default=VECTORS[0], show_default=True, help="Which."
)
@options.shared
def vectors(output: Path, kind: str) -> None:
    """Each author's interest in each hashtag of the tree."""
    users, hashtags = options.study().export_vectors(output, kind=kind).matrix.shape
    written = f"Wrote the vectors of {users:,} authors over {hashtags:,} hashtags to {output}."
    show({"file": output, "users": users, "hashtags": hashtags}, lambda _: line(written))


@click.command()
@click.argument("cypher")
@click.option(
    "--param",
    "parameters",
    multiple=True,
    metavar="NAME=VALUE",
    callback=options.pairs,
    help="Text for $NAME. NAME:=VALUE takes JSON, such as limit:=10.",
)
@click.option("--write", is_flag=True, help="Allow the query to change the graph.")
@options.shared
def query(cypher: str, parameters: dict[str, str], write: bool) -> None:
    """Run Cypher on the study's graph.

    \b
      stancegraph query "MATCH (u:User) RETURN u.stance_main AS stance, count(*) AS users"
    """
    values = dict(_parameter(name, text) for name, text in parameters.items())
    result = options.study().query_rows(cypher, values, write=write)
    show(result.rows, lambda rows: table([list(row.values()) for row in rows], result.columns))


def _parameter(name: str, text: str) -> tuple[str, Any]:
    if not name.endswith(":"):
        return name, text
    try:
        return name.removesuffix(":"), json.loads(text)
    except ValueError as error:
        raise click.BadParameter(f"{text!r} is not JSON.", param_hint="--param") from error
