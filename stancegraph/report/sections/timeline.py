"""Who was posting when, by side."""

from functools import partial

import numpy as np
import polars as pl
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, DayLocator
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from stancegraph.core.shares import FEWEST_SHOWN
from stancegraph.report import colours, drawing
from stancegraph.report.blocks import Blocks, Chart
from stancegraph.report.material import MOST_SIDES, Crowd, Debate

LONGEST_DAYS = {"day": 100, "week": 730, "month": np.inf}


def blocks(crowd: Crowd, debate: Debate) -> Blocks:
    if not len(crowd.activity.days):
        return
    span = np.ptp(np.quantile(crowd.activity.days, [0.01, 0.99]))
    unit = next(unit for unit, longest in LONGEST_DAYS.items() if span <= longest)
    starts, posting = crowd.activity.by_period(unit)
    counts = posting @ debate.stances.weights()
    is_shown = counts.sum(axis=1) > FEWEST_SHOWN - 0.5
    if is_shown.sum() < 2:
        return
    starts, counts = starts[is_shown], counts[is_shown]
    data = pl.DataFrame(
        {
            "period_from": np.repeat(starts, len(debate.sides)),
            "side": debate.sides * len(starts),
            "accounts": counts.ravel(),
            "share": (counts / counts.sum(axis=1, keepdims=True)).ravel(),
        }
    )
    caption = (
        f"The accounts that posted anything in each {unit}, split by their probabilities. An "
        "account has one stance throughout, so this shows who was posting, not who changed their "
        f"mind. The first and last {unit} may be incomplete."
    )
    draw = partial(_draw, colours.of_stances(debate.stances.topic))
    yield Chart(f"{debate.slug}-time", "Who was posting when", caption, data, draw, 3)


def _draw(shades: dict[str, str], figure: Figure, data: pl.DataFrame) -> None:
    panels, sides = figure.subplots(1, 2), data.partition_by("side")[:MOST_SIDES]
    days = sides[0]["period_from"].to_numpy()
    for axes, column in zip(panels, ("accounts", "share"), strict=True):
        for own in sides:
            marker = "." if own.height < 20 else ""
            axes.plot(days, own[column], color=shades[own["side"][0]], marker=marker)
        axes.set(ylim=(0, 1 if column == "share" else None), ylabel=column.capitalize())
        # A tick between two days would show an hour.
        ticks = (
            DayLocator() if np.ptp(days) < np.timedelta64(6, "D") else AutoDateLocator(None, 3, 7)
        )
        axes.xaxis.set_major_locator(ticks)
        axes.xaxis.set_major_formatter(ConciseDateFormatter(ticks))
    panels[0].yaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    drawing.percents(panels[1].yaxis)
    drawing.legend(figure, {own["side"][0]: shades[own["side"][0]] for own in sides})
