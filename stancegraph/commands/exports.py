"""Writing results to files."""

from pathlib import Path
from typing import Any

import click

from stancegraph.commands import options
from stancegraph.commands.output import line, show, show_file
from stancegraph.core.choices import EMBEDDED, NETWORKS
from stancegraph.core.trees import VECTORS

_table = options.output("A .csv, .tsv, .xlsx, .parquet or .jsonl file.", required=True)
_pseudonymise = click.option(
    "--pseudonymise", is_flag=True, help="Replace ids and handles by keyed hashes."
)
_one_topic = click.option("--topic", metavar="NAME", help="Needed if the study has several.")


@click.group()
def export() -> None:
    """Write results to a file."""


@export.command()
@_table
@_pseudonymise
@options.shared
def users(output: Path, pseudonymise: bool) -> None:
    """One row per author and topic, with stance and probabilities."""
    table = options.study().export_users(output, pseudonymise=pseudonymise)
    _show_rows(output, len(table), calibrated=table.attrs["calibrated"])


@export.command()
@_table
@_pseudonymise
@options.shared
def posts(output: Path, pseudonymise: bool) -> None:
    """One row per post, with any stance, sentiment and emotion."""
    _show_rows(output, options.study().write_posts(output, pseudonymise=pseudonymise))


@export.command()
@_table
@options.shared
def hashtags(output: Path) -> None:
    """One row per hashtag, with its use and how its authors divide."""
    _show_rows(output, len(options.study().export_hashtags(output)))


@export.command()
@_table
@options.choice("--of", EMBEDDED, "Whose.")
@_pseudonymise
@options.shared
def embeddings(output: Path, **choices: Any) -> None:
    """One row per author or hashtag, with what `train` learnt."""
    _show_rows(output, len(options.study().export_embeddings(output, **choices)))


@export.command()
@options.output("A .gexf or .graphml file, or a table of edges.", required=True)
@options.choice("--kind", NETWORKS, "What links an author to others. replies includes quotes.")
@_pseudonymise
@options.shared
def network(output: Path, **choices: Any) -> None:
    """A network of accounts with their stances, for Gephi and others."""
    found = options.study().export_network(output, **choices)
    nodes, edges = len(found.nodes), len(found.edges)
    written = f"Wrote {edges:,} edges between {nodes:,} nodes to {output}."
    show({"file": output, "nodes": nodes, "edges": edges}, lambda _: line(written))


@export.command()
@options.output("A sparse matrix as .npz, or a table.", required=True)
@options.choice("--kind", VECTORS, "Which.")
@options.shared
def vectors(output: Path, kind: str) -> None:
    """Each author's interest in each hashtag of the tree."""
    users, hashtags = options.study().export_vectors(output, kind=kind).matrix.shape
    written = f"Wrote the vectors of {users:,} authors over {hashtags:,} hashtags to {output}."
    show({"file": output, "users": users, "hashtags": hashtags}, lambda _: line(written))


@export.command()
@options.output("A .zip file.", required=True)
@options.shared
def replication(output: Path) -> None:
    """Post ids, seeds, settings, tables and commands: no text, and no account's stance."""
    show_file(options.study().export_replication(output))


@export.command()
@options.output("A .json file.", required=True)
@_one_topic
@options.shared
def bloom(output: Path, topic: str | None) -> None:
    """A Bloom perspective, with colours, search phrases and scene actions."""
    show_file(options.study().export_bloom(output, topic=topic))


@export.command()
@options.output("A .grass file.", required=True)
@_one_topic
@options.shared
def style(output: Path, topic: str | None) -> None:
    """A style sheet with which Browser colours users by one topic."""
    show_file(options.study().export_style(output, topic=topic))


def _show_rows(output: Path, rows: int, **more: bool) -> None:
    written = f"Wrote {rows:,} rows to {output}."
    written += "" if more.get("calibrated", True) else " The p_ columns are uncalibrated scores."
    show({"file": output, "rows": rows, **more}, lambda _: line(written))
