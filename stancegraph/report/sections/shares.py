"""Each side's share."""

from functools import partial

import polars as pl
from matplotlib.figure import Figure

from stancegraph.core.shares import Shares
from stancegraph.report import colours, drawing
from stancegraph.report.blocks import Blocks, Chart, Table
from stancegraph.report.material import Debate


def blocks(debate: Debate) -> Blocks:
    groups = list(debate.shares.values())
    rows = [
        (group.group, group.with_evidence, side, share, *group.intervals.get(side, (None, None)))
        for group in groups
        for side, share in group.shares.items()
    ]
    data = pl.DataFrame(rows, ["group", "accounts", "side", "share", "low", "high"], orient="row")
    draw = partial(_draw, colours.of_stances(debate.stances.topic))
    height = 0.7 + 0.5 * len(groups) + 0.2 * min(len(debate.sides) // 4, 4)
    yield Chart(f"{debate.slug}-shares", "Shares", "", data, draw, height)
    header = ["Accounts", *debate.sides, "Undecided", "With evidence", "No evidence"]
    yield Table("", header, list(map(_row, groups)), _caption(debate))


def _row(group: Shares) -> list[str]:
    ends = {
        side: " ({:.0%}\xa0to\xa0{:.0%})".format(*both) for side, both in group.intervals.items()
    }
    shares = [f"{share:.0%}{ends.get(side, '')}" for side, share in group.shares.items()]
    counts = group.undecided, group.with_evidence, group.no_evidence
    return [group.group.capitalize(), *shares, *map("{:,}".format, counts)]


def _caption(debate: Debate) -> str:
    if not debate.is_calibrated:
        return "A share is a side's mean score over the accounts with evidence."
    channels = debate.run.scores.get("channels", {})
    parts = ", ".join(f"{name} {part:.0%}" for name, part in channels.items() if part >= 0.005)
    return (
        "A share is a side's mean probability over the accounts with evidence, undecided ones "
        "included. In brackets: its 95% interval."
    ) + f" Silent accounts were placed by: {parts}." * bool(parts)


def _draw(shades: dict[str, str], figure: Figure, data: pl.DataFrame) -> None:
    axes, names = figure.subplots(), []
    for row, ((group, accounts), part) in enumerate(
        data.partition_by("group", "accounts", as_dict=True).items()
    ):
        names.append(f"{group.capitalize()} ({accounts:,})")
        start = 0.0
        for side, share in part.select("side", "share").rows():
            axes.barh(row, share, 0.72, start, color=shades[side], edgecolor="white")
            if share >= 0.05:
                ink = colours.ink_on(shades[side])
                axes.text(start + share / 2, row, f"{share:.0%}", ha="center", va="center", c=ink)
            start += share
    axes.set_xlim(0, 1)
    drawing.rows(axes, names)
    drawing.percents(axes.xaxis)
    drawing.legend(figure, {side: shades[side] for side in data["side"]})
