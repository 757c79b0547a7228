"""Print a result to stdout, for a person or as JSON."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from stancegraph.commands import options

Result = TypeVar("Result")


def show(result: Result, for_people: Callable[[Result], None]) -> None:
    # The study closes first, so that the result is the last thing on the screen.
    click.get_current_context().close()
    if options.setting("json"):
        import msgspec

        click.echo(msgspec.json.format(msgspec.json.encode(result, enc_hook=str)).decode())
    else:
        for_people(result)


def show_file(path: Path) -> None:
    show({"file": path}, lambda _: line(f"Wrote {path}."))


def line(text: str = "", bold: bool = False, dim: bool = False) -> None:
    from stancegraph.progress import printable

    click.secho(printable(text), bold=bold or None, dim=dim or None)


def paragraph(text: str) -> None:
    line(click.wrap_text(text, 100))


def percent(part: float | None) -> str:
    return "-" if part is None else f"{part:.0%}"


def table(
    rows: Iterable[Sequence[Any]], header: Sequence[str] = (), right: Iterable[int] = ()
) -> None:
    """`right` numbers the columns to align right. Nothing is ever cut to fit."""
    from rich.cells import cell_len

    texts = [[_cell(value) for value in row] for row in ([header, *rows] if header else rows)]
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]
    right = set(right)
    for number, row in enumerate(texts):
        padded = []
        for column, (text, width) in enumerate(zip(row, widths, strict=True)):
            gap = " " * (width - cell_len(text))
            padded.append(gap + text if column in right else text + gap)
        line("  " + "  ".join(padded).rstrip(), bold=bool(header) and number == 0)


def _cell(value: Any) -> str:
    return "" if value is None else str(value).replace("\n", " ").replace("\t", " ")
