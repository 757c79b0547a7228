"""The stance plane: how many accounts have each affinity for two sides' hashtags."""

from functools import partial

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from stancegraph.core.shares import FEWEST_SHOWN
from stancegraph.report.blocks import Blocks, Chart
from stancegraph.report.colours import INK, colour
from stancegraph.report.drawing import short
from stancegraph.report.material import Debate

DENSITY = LinearSegmentedColormap.from_list("density", ["#b8c2cf", "#5b6b80", "#111a24"])
MOST_PANELS = 5
SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])


def blocks(debate: Debate) -> Blocks:
    stances, sides = debate.stances, debate.sides
    # Affinities come from hashtags, which fewer accounts have than have evidence.
    groups = {
        name: stances.affinities[stances.groups()[name] & stances.affinities.any(axis=1)]
        for name in list(debate.shares)[1:] or debate.shares
    }
    if min(map(len, groups.values())) < FEWEST_SHOWN:
        return
    cells, rows = int(np.clip(np.sqrt(sum(map(len, groups.values()))) / 2, 10, 30)), []
    facing = sides[:1] if len(sides) == 2 else sides[:MOST_PANELS]
    for group, affinities in groups.items():
        for number, side in enumerate(facing):
            rival = np.delete(affinities, number, axis=1).max(axis=1)
            counts = np.histogram2d(affinities[:, number], rival, cells, [[0, 1], [0, 1]])[0]
            rows += [
                (group, side, across / cells, up / cells, int(counts[across, up]))
                for across, up in np.argwhere(counts).tolist()
            ]
    names = ["group", "side", "affinity_from", "rival_affinity_from", "accounts"]
    data = pl.DataFrame(rows, names, orient="row")
    height = 3.7 if len(sides) == 2 else len(groups) * (6.4 / len(facing) + 0.5) + 0.2
    draw = partial(_draw, sides, cells)
    yield Chart(f"{debate.slug}-plane", "The stance plane", _caption(debate), data, draw, height)


def _caption(debate: Debate) -> str:
    sentences = {
        "Each cell counts the accounts with that affinity for each side's hashtags.": True,
        "It shows what hashtags alone say, where the shares use all the evidence.": (
            debate.is_calibrated
        ),
        "A panel sets one side against each account's best other side, so its supporters lie in "
        "the tinted half.": len(debate.sides) > 2,
        f"Only the first {MOST_PANELS} sides are drawn.": len(debate.sides) > MOST_PANELS,
        "With only two seeds, every account falls in a corner, however slight its leaning.": (
            len(debate.seeds.listed()) == 2
        ),
        "Accounts near the dashed line are close calls.": len(debate.seeds.listed()) > 2,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def _draw(sides: list[str], cells: int, figure: Figure, data: pl.DataFrame) -> None:
    panels, groups = data.partition_by("group", "side", as_dict=True), data["group"].n_unique()
    shape = (1, groups) if len(sides) == 2 else (groups, len(panels) // groups)
    grid = figure.subplots(*shape, squeeze=False, sharex=True, sharey=True)
    scale = LogNorm(1, max(10, *data["accounts"]))
    for axes, ((group, side), panel) in zip(grid.flat, panels.items(), strict=True):
        corners = panel.select("affinity_from", "rival_affinity_from").to_numpy()
        shades = DENSITY(scale(panel["accounts"].to_numpy()))
        squares = list(corners[:, None] + SQUARE / cells)
        axes.add_collection(PolyCollection(squares, facecolors=shades, edgecolors="face", lw=0.2))
        axes.set_title(f"{group.capitalize()} ({panel['accounts'].sum():,})")
        _frame(axes, sides.index(side), side, sides[1] if len(sides) == 2 else None)
    bar = figure.colorbar(ScalarMappable(scale, DENSITY), ax=grid, shrink=0.7, label="Accounts")
    bar.ax.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    bar.ax.yaxis.set_minor_formatter(NullFormatter())


def _frame(axes: Axes, number: int, side: str, rival: str | None) -> None:
    axes.fill([0, 1, 1], [0, 0, 1], color=colour(number), alpha=0.12, linewidth=0, zorder=0)
    if rival:
        axes.fill([0, 0, 1], [0, 1, 1], color=colour(1), alpha=0.12, linewidth=0, zorder=0)
    axes.plot([0, 1], [0, 1], color=INK, linewidth=0.7, linestyle="--")
    axes.set(xlim=(0, 1), ylim=(0, 1))
    axes.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
    axes.set_yticks([0, 0.5, 1], ["0", "0.5", "1"])
    axes.set_xlabel(f"Affinity for {short(side)}" if rival else short(side, 16))
    if axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
        axes.set_ylabel(f"Affinity for {short(rival)}" if rival else "Best other side")
