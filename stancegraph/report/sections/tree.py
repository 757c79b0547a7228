"""The hashtag tree, as an outline that is bent into a circle."""

from collections import defaultdict

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from numpy.typing import NDArray

from stancegraph.core.shares import FEWEST_SHOWN
from stancegraph.core.trees import Tree
from stancegraph.report import colours, drawing
from stancegraph.report.blocks import Blocks, Chart
from stancegraph.report.material import Crowd

INNER, OUTER, EDGE = 0.42, 0.76, 1.0
CROWDED = 300
"""More hashtags get a sheet twice as wide, since no type is smaller than a point."""

Floats = NDArray[np.float64]


def blocks(crowd: Crowd, tree: Tree) -> Blocks:
    data = _shown(crowd, tree)
    if data.height < 2:
        return
    caption = (
        "Each hashtag hangs on the one with which it shares most users, by the tree's weighting. "
        "Branches run outwards and clockwise from the top. Larger names have more users, and the "
        "grey bands of the rim mark communities."
    )
    if hidden := len(tree.branches) - data.height:
        caption += f" {hidden:,} that fewer than {FEWEST_SHOWN} authors used are left out."
    if (
        data.height > CROWDED
        and data["parent"].value_counts()["count"].top_k(3).sum() > data.height / 2
    ):
        caption += " Most hang on a few hubs, which the correlation weighting would avoid."
    size = 16 if data.height > CROWDED else 8
    yield Chart("tree", "", caption, data, _draw, size, size, can_zoom=True)


def _shown(crowd: Crowd, tree: Tree) -> pl.DataFrame:
    """In the order of an outline. The children of a hidden hashtag move up to its parent."""
    names = [branch.hashtag for branch in tree.branches]
    may_name, children = dict(zip(names, crowd.may_name(names), strict=True)), defaultdict(list)
    for branch in tree.branches:
        children[branch.parent].append(branch)
    rows, pending = [], [(root, "", 0) for root in reversed(children[None])]
    while pending:
        branch, parent, depth = pending.pop()
        if may_name[branch.hashtag] and branch.users >= FEWEST_SHOWN:
            rows.append((f"#{branch.hashtag}", parent, depth, branch.users, branch.community))
            parent, depth = f"#{branch.hashtag}", depth + 1
        pending += [(child, parent, depth) for child in reversed(children[branch.hashtag])]
    return pl.DataFrame(rows, ["hashtag", "parent", "depth", "users", "community"], orient="row")


def _draw(figure: Figure, data: pl.DataFrame) -> None:
    """Each hashtag has a slice of the circle to itself, so no two names can overlap."""
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-EDGE, EDGE), ylim=(-EDGE, EDGE))
    axes.set_axis_off()
    points = 72 * figure.get_figwidth() / (2 * EDGE)
    depths, ranks = data["depth"].to_numpy(), data["users"].rank(descending=True).to_numpy()
    weights = 1 / (ranks + 15) + 1.5 / data.height
    slices = 0.99 * 2 * np.pi * weights / weights.sum()
    angles = np.pi / 2 - (slices.cumsum() - slices / 2)
    radii = INNER + (OUTER - INNER) * np.log1p(depths) / np.log1p(max(depths.max(), 1))
    radii += 0.12 * (data.height > CROWDED)
    sizes = (0.85 * slices * radii * points).clip(1, points / 29)
    number_of = {name: number for number, name in enumerate(data["hashtag"])}
    last_child = {number_of[parent]: n for n, parent in enumerate(data["parent"]) if parent}
    lines = [_arc(radii[n], angles[n], angles[last]) for n, last in last_child.items()]
    lines += [
        _point(np.array([radii[number_of[parent]], radii[n]]), angles[n])
        for n, parent in enumerate(data["parent"])
        if parent
    ]
    width = min(0.7, points / 1.5 / data.height)
    axes.add_collection(LineCollection(lines, color=colours.FAINT, linewidth=width))
    dots = _point(radii, angles)
    axes.scatter(dots[:, 0], dots[:, 1], (0.5 * sizes) ** 2, colours.SLATE, lw=0, zorder=3)
    _mark_communities(axes, data["community"], angles, slices)
    for n, name in enumerate(data["hashtag"]):
        is_left, room = np.cos(angles[n]) < 0, (0.97 * EDGE - radii[n]) * points
        name = drawing.short(name, 40)
        across, up = _point(radii[n] + 0.6 * sizes[n] / points, angles[n])
        axes.text(
            across,
            up,
            name,
            fontsize=min(sizes[n], room / (0.6 * len(name) + 0.6)),
            rotation=np.degrees(angles[n]) + 180 * is_left,
            rotation_mode="anchor",
            ha="right" if is_left else "left",
            va="center",
            gid=f"branch-{n}",
        )


def _mark_communities(axes: Axes, numbers: pl.Series, angles: Floats, slices: Floats) -> None:
    firsts = np.flatnonzero(numbers.diff().fill_null(1))
    lasts = np.append(firsts[1:], len(numbers)) - 1
    bands = [
        _arc(0.985 * EDGE, angles[first] + slices[first] / 2, angles[last] - slices[last] / 2)
        for first, last in zip(firsts, lasts, strict=True)
    ]
    shades = [colours.SLATE, colours.PALE]
    axes.add_collection(LineCollection(bands, colors=shades, linewidth=4, capstyle="butt"))


def _arc(radius: float, start: float, end: float) -> Floats:
    return _point(radius, np.linspace(start, end, 2 + int(abs(end - start) * 50)))


def _point(radius: Floats | float, angle: Floats | float) -> Floats:
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=-1)
