"""The shares, and the sample that corrects them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stancegraph.commands import options
from stancegraph.commands.output import line, paragraph, show, table
from stancegraph.core.choices import GROUPS
from stancegraph.core.seeds import CANNOT_TELL
from stancegraph.core.texts import NO_OPINION

if TYPE_CHECKING:
    from stancegraph.core.shares import Agreement, Interval, Shares
    from stancegraph.steps.sharing import Division, Variant

MEANING = (
    "A share is a side's mean probability over the authors with evidence. In brackets: its 95% "
    "interval."
)
NAMED_CHANGES = 6


@click.command()
@options.topic
@click.option("--by", metavar="COLUMN", help="Split by a column of the profiles, or by month.")
@click.option(
    "--coded",
    multiple=True,
    type=options.PATH,
    metavar="FILE",
    help="A coded sheet from `sample`. Twice for two coders.",
)
@click.option("--compare", is_flag=True, help="Tabulate earlier runs too.")
@options.table_file
@options.shared
def shares(**choices: Any) -> None:
    """Show each side's share among all, active and silent authors.

    \b
      stancegraph shares --by month
      stancegraph shares --coded ana.xlsx --coded ben.xlsx
      stancegraph shares --compare -o robustness.csv
    """
    show(options.study().shares(**choices), _print_division)


@click.command()
@options.output("A new .xlsx or .csv file.", required=True)
@click.option("-n", "--size", default=200, show_default=True, help="Rows for each topic.")
@options.topic
@options.choice("--group", GROUPS, "Whom to draw from.")
@click.option("--posts", is_flag=True, help="Draw a topic's posts instead, for `text evaluate`.")
@options.keywords
@options.seed
@options.shared
def sample(output: Path, **choices: Any) -> None:
    """Draw random accounts to code by hand, with their posts and without the predictions."""
    rows = len(options.study().sample(output, **choices))
    words = ["text", "evaluate", "--gold"] if choices["posts"] else ["shares", "--coded"]
    other = NO_OPINION if choices["posts"] else CANNOT_TELL

    def instruct(_: object) -> None:
        paragraph(
            f"Wrote {rows:,} rows to {output}. From the top down, fill in `side` with a side or "
            f"{other}. You can stop at any row. Then run:"
        )
        line(f"  {options.command_line(*words, output)}")

    show({"file": output, "rows": rows}, instruct)


def print_tables(rows: Sequence[Shares], variants: Sequence[Variant] = ()) -> None:
    for topic, found in groupby(rows, key=lambda row: row.topic):
        groups = list(found)
        line()
        line(f"Topic: {topic}", bold=True)
        sides = list(dict.fromkeys(side for row in groups for side in row.shares))
        first = ["run"] if variants else [""] if groups[0].by is not None else []
        header = [*first, "authors", *sides, "with evidence", "undecided", "no evidence"]
        cells = [
            [*_names(row), *_cells(row.shares, row.intervals, sides), *_counts(row)]
            for row in groups
        ]
        table(cells, header, right=range(len(first) + 1, len(header)))
        _print_corrected(groups, first, sides)
        _print_variants([variant for variant in variants if variant.topic == topic])


def _print_division(division: Division) -> None:
    print_tables(division.shares, division.runs)
    line()
    for note in [*map(_agreement, division.agreement), MEANING, *division.notes]:
        paragraph(note)


def _names(row: Shares) -> list[Any]:
    return [name for name in (row.run, row.by, row.group) if name is not None]


def _counts(row: Shares) -> list[str]:
    return [f"{count:,}" for count in (row.with_evidence, row.undecided, row.no_evidence)]


def _cells(
    values: Mapping[str, float | None], intervals: dict[str, Interval], sides: list[str]
) -> list[str]:
    ends = {side: f" ({100 * low:.0f}-{100 * high:.0f})" for side, (low, high) in intervals.items()}
    return [
        "-" if values.get(side) is None else f"{values[side]:.0%}{ends.get(side, '')}"
        for side in sides
    ]


def _print_corrected(groups: list[Shares], first: list[str], sides: list[str]) -> None:
    cells = [
        [
            *_names(row),
            *_cells(found.shares, found.intervals, sides),
            f"{found.coded:,}",
            f"{found.cannot_tell:.0%}",
        ]
        for row in groups
        if (found := row.corrected)
    ]
    if cells:
        header = [*first, "authors", *sides, "coded", "can't tell"]
        line()
        line("Corrected by the coded sample", bold=True)
        table(cells, header, right=range(len(first) + 1, len(header)))


def _print_variants(variants: list[Variant]) -> None:
    """Each by how it differs from the last."""
    if not variants:
        return
    line()
    last = variants[-1]
    for variant in variants:
        filters = "; ".join(variant.filters) or "no filter"
        if variant is last:
            count = sum(map(len, last.seeds.values()))
            parts = [last.method, f"{count:,} seeds", filters, last.model]
        else:
            changes = {"method": variant.method, "filters": filters, "model": variant.model}
            parts = [
                text for name, text in changes.items() if vars(variant)[name] != vars(last)[name]
            ]
            parts += [*_only_in(variant, last, "with"), *_only_in(last, variant, "without")]
        described = ", ".join(parts) or "other posts or training settings"
        paragraph(f"Run {variant.run}{' (current)' * variant.current}: {described}.")


def _only_in(one: Variant, other: Variant, word: str) -> list[str]:
    seeds = [
        f"{seed} ({side or 'no side'})"
        for side, seeds in one.seeds.items()
        for seed in seeds
        if seed not in other.seeds.get(side, ())
    ]
    more = f" and {len(seeds) - NAMED_CHANGES:,} more" if len(seeds) > NAMED_CHANGES else ""
    return [f"{word} {' '.join(seeds[:NAMED_CHANGES])}{more}"] if seeds else []


def _agreement(found: Agreement) -> str:
    said = (
        f"On {found.topic}, the coders agree on {found.agreement:.0%} of {found.accounts:,} "
        "accounts"
    )
    if found.kappa is None or found.interval is None:
        return f"{said}. They gave only one answer, so there is no Cohen's κ."
    return (
        f"{said}: Cohen's κ is {found.kappa:.2f} ({found.interval[0]:.2f} to "
        f"{found.interval[1]:.2f})."
    )
