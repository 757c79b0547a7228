"""How much of the posting the busiest accounts do (the WLGCN paper, figure 1a)."""

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from stancegraph.core.activity import Activity
from stancegraph.core.shares import FEWEST_SHOWN
from stancegraph.report import colours, drawing
from stancegraph.report.blocks import Blocks, Chart

MOST_STEPS = 100


def blocks(activity: Activity) -> Blocks:
    authors = len(activity.posts)
    steps = min(MOST_STEPS, authors // FEWEST_SHOWN)
    if steps < 4:
        return
    written = np.concatenate([[0], np.sort(activity.posts)[::-1].cumsum()]) / activity.posts.sum()
    busiest = np.arange(steps + 1) * authors // steps
    data = pl.DataFrame({"accounts": busiest / authors, "posts": written[busiest]})
    caption = (
        f"The busiest quarter of the accounts made {written[authors // 4]:.0%} of the posts, and "
        f"the median account made {np.median(activity.posts):,.0f}. The dashed line is what equal "
        "activity would give."
    )
    yield Chart("activity", "Concentration of activity", caption, data, _draw, 2.8)


def _draw(figure: Figure, data: pl.DataFrame) -> None:
    axes = figure.subplots()
    axes.fill_between(
        data["accounts"], data["accounts"], data["posts"], color=colours.PALE, alpha=0.5, lw=0
    )
    axes.plot(data["accounts"], data["posts"], color=colours.INK, clip_on=False)
    axes.plot([0, 1], [0, 1], color=colours.FAINT, linestyle="--", linewidth=0.8)
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="Accounts, the busiest first", ylabel="Posts")
    drawing.percents(axes.xaxis, axes.yaxis)
