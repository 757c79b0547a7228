"""The report and queries."""

import json
from typing import Any

import click

from stancegraph.commands import options
from stancegraph.commands.output import line, show, table


@click.command()
@options.output("[default: in the study]")
@click.option(
    "--figures", type=options.PATH, metavar="DIR", help="Save each as SVG, PDF, PNG and CSV here."
)
@click.option(
    "--themes", type=options.PATH, metavar="FILE", help="Your hashtag and theme. It is remembered."
)
@options.shared
def report(**choices: Any) -> None:
    """Write the report: one offline HTML file, with aggregates only."""
    path = options.study().report(**choices)
    show({"report": path}, lambda _: line(str(path)))


@click.command()
@click.argument("cypher", metavar="[CYPHER | NAME]", required=False)
@click.option(
    "--param",
    "parameters",
    multiple=True,
    metavar="NAME=VALUE",
    callback=options.pairs,
    help="Text for $NAME. NAME:=VALUE takes JSON, such as limit:=10.",
)
@click.option("--write", is_flag=True, help="Allow the query to change the graph.")
@click.option("--show", "as_text", is_flag=True, help="Print a named query, to paste into Browser.")
@options.shared
def query(cypher: str | None, parameters: dict[str, str], write: bool, as_text: bool) -> None:
    """Run Cypher or a named query on the study's graph. With neither, list the named ones.

    \b
      stancegraph query silent-supporters --param side=yes
      stancegraph query "MATCH (u:User) RETURN u.stance_main AS stance, count(*) AS users"
    """
    values = dict(_parameter(name, text) for name, text in parameters.items())
    if cypher is None:
        named = options.study().named_queries()
        rows = [(one.name, ", ".join(one.takes), one.about) for one in named]
        show(named, lambda _: table(rows, ["name", "takes", "gives"]))
    elif as_text:
        show(options.study().query_text(cypher, values), line)
    else:
        result = options.study().query_rows(cypher, values, write=write)
        show(result.rows, lambda rows: table([list(row.values()) for row in rows], result.columns))


def _parameter(name: str, text: str) -> tuple[str, Any]:
    if not name.endswith(":"):
        return name, text
    try:
        return name.removesuffix(":"), json.loads(text)
    except ValueError as error:
        raise click.BadParameter(f"{text!r} is not JSON.", param_hint="--param") from error
