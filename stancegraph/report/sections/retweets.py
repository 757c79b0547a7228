"""The retweet network by stance, with each community as one node."""

from functools import partial

import numpy as np
import polars as pl
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Wedge

from stancegraph.core.shares import FEWEST_SHOWN
from stancegraph.core.traces import ones
from stancegraph.report import colours, drawing
from stancegraph.report.blocks import Blocks, Chart
from stancegraph.report.material import Crowd, Debate

MOST_COMMUNITIES, SMALLEST_PART = 14, 0.003
LEAST_HELD = 0.1
"""Communities that hold a smaller part of the authors would say nothing about them."""


def blocks(crowd: Crowd, debate: Debate) -> Blocks:
    activity, groups = crowd.activity, crowd.communities
    authors, count = len(activity.posts), groups.max() + 1
    sums = ones(groups[:authors], np.arange(authors), (count, authors)) @ debate.stances.weights()
    sizes = sums.sum(axis=1).round().astype(int)
    largest = np.argsort(-sizes, kind="stable")[:MOST_COMMUNITIES]
    largest = largest[sizes[largest] >= max(FEWEST_SHOWN, SMALLEST_PART * sizes.max())]
    if len(largest) < 2 or sizes[largest].sum() < LEAST_HELD * sizes.sum():
        return
    ends = groups[activity.retweeters], groups[activity.retweeted]
    pairs = ones(*ends, (count, count))[largest][:, largest].toarray().astype(int)
    rows = [
        {"community": number + 1, "accounts": sizes[group], "side": side, "share": share}
        | {f"pairs_to_{n + 1}": c if c >= FEWEST_SHOWN else None for n, c in enumerate(links)}
        for number, (group, links) in enumerate(zip(largest, pairs.tolist(), strict=True))
        for side, share in zip(debate.sides, sums[group] / sums[group].sum(), strict=True)
    ]
    caption = (
        (
            "Each circle is a community of accounts that retweet one another or the same others, "
            "sized by its authors and split by side. A line's width is the pairs of accounts "
            f"that a retweet joins. These {len(largest)} hold "
            f"{sizes[largest].sum() / sizes.sum():.0%} of the authors with evidence."
        )
        + " Retweets are evidence for the stances too, so this is no test of them."
        * debate.is_calibrated
    )
    draw = partial(_draw, colours.of_stances(debate.stances.topic))
    data = pl.DataFrame(rows, infer_schema_length=None)
    yield Chart(f"{debate.slug}-retweets", "The retweet network", caption, data, draw, 4.6)


def _draw(shades: dict[str, str], figure: Figure, data: pl.DataFrame) -> None:
    nodes, axes = data.unique("community", maintain_order=True), figure.subplots()
    shares, sides = (
        data["share"].to_numpy().reshape(nodes.height, -1),
        data["side"].unique(maintain_order=True),
    )
    # Around the ring, communities of one side stand together.
    order = np.lexsort((-shares.max(axis=1), shares.argmax(axis=1)))
    angles = np.pi / 2 + 2 * np.pi * (np.argsort(order) + 0.5) / nodes.height
    places = np.column_stack([1.75 * np.cos(angles), np.sin(angles)])
    pairs = nodes.select(pl.col("^pairs_to_.*$").cast(pl.Float64).fill_null(0)).to_numpy()
    pairs = np.triu(pairs + pairs.T, 1)
    widths = 0.2 + 7 * pairs[pairs > 0] / max(pairs.max(), 1)
    lines = list(places[np.argwhere(pairs)])
    axes.add_collection(LineCollection(lines, lw=widths, color=colours.FAINT, alpha=0.5, zorder=0))
    sizes = nodes["accounts"].to_numpy()
    radii = (min(0.36, 4 / nodes.height) * np.sqrt(sizes / sizes.max())).clip(min=0.03)
    for place, radius, size, split in zip(places, radii, sizes, shares, strict=True):
        ends = 90 + 360 * np.cumsum([0, *split])
        for side, start, end in zip(sides, ends, ends[1:], strict=False):
            axes.add_patch(Wedge(tuple(place), radius, start, end, color=shades[side], lw=0))
        above = 1 if place[1] >= 0 else -1
        at = place[0], place[1] + above * (radius + 0.07)
        axes.text(*at, f"{size:,}", ha="center", va="center", fontsize=8.5, color=colours.SLATE)
    axes.set(xlim=(-2.3, 2.3), ylim=(-1.45, 1.45), aspect="equal")
    axes.set_axis_off()
    drawing.legend(figure, {side: shades[side] for side in sides})
