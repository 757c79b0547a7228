"""Write the manual's reference pages from the code. A test checks that they are up to date."""

import inspect
from itertools import groupby
from pathlib import Path

import click

from stancegraph.cli import SECTIONS, main
from stancegraph.cypher import library
from stancegraph.graph import schema

DOCS = Path(__file__).parents[1] / "docs"
NOTICE = "<!-- Written by scripts/write_reference.py. -->"
ABOUT_COMMANDS = """\
Results go to stdout, and progress and warnings to stderr. The exit status is 0 on success, 1 on an
error, 2 on a mistake in the command line and 130 after Ctrl-C. Every command takes `--help` and:"""
ABOUT_LABELS = """\
Authors also have a label `Stance_<topic>_<side>` or `Stance_<topic>_undecided` for each topic.
Users and posts that [filters](filters.md#in-the-graph) remove have the label `LeftOut`. In a name,
each run of punctuation or spaces in a topic or side becomes `_`. Names that would clash are
refused. [The graph](graph.md) has the rules by which it is built."""
ABOUT_QUERIES = """\
`stancegraph query NAME --param NAME=VALUE` runs one, and with `--show` prints it
[for Browser](exploring.md#queries)."""


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in lines
    )


def options(command, context, wanted):
    records = [
        one.get_help_record(context)
        for one in command.params
        if isinstance(one, click.Option) and wanted(one)
    ]
    rows = [[f"`{names}`", " ".join(about.split())] for names, about in filter(None, records)]
    return [table(["Option", "Meaning"], rows)] if rows else []


def of_command(command, words):
    if isinstance(command, click.Group):
        return [
            part
            for name, one in command.commands.items()
            for part in of_command(one, [*words, name])
        ]
    context, shared = click.Context(command), {option.name for option in main.params}
    about, _, examples = inspect.cleandoc(command.help).partition("\b")
    usage = [*words, *command.collect_usage_pieces(context)[1:]]
    return [
        f"### `{' '.join(usage)}`",
        about.strip(),
        *[f"```sh\n{inspect.cleandoc(examples)}\n```"] * bool(examples),
        *options(command, context, lambda option: option.name not in shared),
    ]


def commands():
    yield ABOUT_COMMANDS
    yield from options(main, click.Context(main), lambda option: option.name != "version")
    for title, listed in SECTIONS.items():
        yield f"## {title}"
        yield from (part for command in listed for part in of_command(command, [command.name]))


def graph():
    yield ABOUT_LABELS
    yield "## Relationships"
    rows = []
    for name, link in schema.RELATIONSHIPS.items():
        inside = f" {{{', '.join(link.properties)}}}" * bool(link.properties)
        rows.append([f"`(:{link.start})-[:{name}{inside}]->(:{link.end})`", link.meaning])
    yield table(["Pattern", "Meaning"], rows)
    for label, properties in schema.NODES.items():
        alike = groupby(properties, lambda one: (one.kind, one.meaning))
        rows = [[", ".join(f"`{one.name}`" for one in some), *about] for about, some in alike]
        yield from (f"## {label}", table(["Property", "Type", "Meaning"], rows))


def queries():
    yield ABOUT_QUERIES
    named = library.queries().values()
    yield table(
        ["Name", "Takes", "Gives"], [[f"`{q.name}`", ", ".join(q.takes), q.about] for q in named]
    )
    yield table(
        ["Parameter", "Meaning"], [[f"`{n}`", about] for n, about in library.PARAMETERS.items()]
    )


def pages():
    parts = {"Commands": commands(), "Schema": graph(), "Queries": queries()}
    return {
        DOCS / f"{title.lower()}.md": "\n\n".join([f"# {title}", NOTICE, *body]) + "\n"
        for title, body in parts.items()
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
