"""The report's figures, as SVG."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, PercentFormatter, StrMethodFormatter
from numpy.typing import NDArray

from stancegraph.core.shares import Shares
from stancegraph.core.stances import Stances
from stancegraph.report.colours import PALETTE, colour

INK, FAINT = "#1f2933", "#9aa5b1"
DENSITY = LinearSegmentedColormap.from_list("density", ["#b8c2cf", "#5b6b80", "#111a24"])
STYLE = {
    "svg.fonttype": "none",  # The browser draws the text, so every script works.
    "svg.hashsalt": "stancegraph",
    "text.parse_math": False,
    "font.family": "sans-serif",
    "font.sans-serif": ["Helvetica", "Arial", "DejaVu Sans"],
    "font.size": 10,
    "text.color": INK,
    "axes.edgecolor": FAINT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": FAINT,
    "ytick.color": FAINT,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
}


def share_bars(groups: list[Shares]) -> str:
    with _figure(8, 0.5 + 0.55 * len(groups)) as figure:
        axes = figure.subplots()
        for row, group in enumerate(groups):
            start = 0.0
            for number, share in enumerate(share or 0 for share in group.shares.values()):
                axes.barh(row, share, 0.72, start, color=colour(number), edgecolor="white")
                if share >= 0.05:
                    ink = "white" if colour(number) == PALETTE[0] else "black"
                    middle = start + share / 2
                    axes.text(middle, row, f"{share:.0%}", ha="center", va="center", color=ink)
                start += share
        labels = [f"{group.group.capitalize()} ({group.with_evidence:,})" for group in groups]
        axes.set_yticks(range(len(groups)), labels)
        axes.set(xlim=(0, 1), ylim=(len(groups) - 0.5, -0.5))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.spines["left"].set_visible(False)
        axes.tick_params(left=False)
        return _svg(figure)


def stance_plane(stances: Stances, members: dict[str, NDArray[np.bool_]]) -> str:
    """A row of panels per group. With more than two sides, each side faces its closest rival."""
    sides = list(stances.topic.sides)
    facing = [0] if len(sides) == 2 else list(range(min(len(sides), len(PALETTE))))
    panels = [(side, group) for group in members for side in facing]
    if len(sides) == 2:
        rows, columns, size = 1, len(members), 3.7
    else:
        rows, columns, size = len(members), len(facing), 2.1
    with _figure(size * columns + 0.8, (size + 0.35) * rows) as figure:
        grid = figure.subplots(rows, columns, squeeze=False, sharex=True, sharey=True)
        cells = int(np.clip(np.sqrt(sum(map(np.sum, members.values()))) / 2, 10, 30))
        counts = [
            _density(stances.affinities[members[group]], side, cells) for side, group in panels
        ]
        scale = LogNorm(1, max(10, *(grid_counts.max() for grid_counts in counts)))
        for axes, (side, group), grid_counts in zip(grid.flat, panels, counts, strict=True):
            # Only the occupied cells are drawn, which keeps the file small.
            across, up = np.nonzero(grid_counts)
            shades = DENSITY(scale(grid_counts[across, up]))
            axes.bar(across / cells, 1 / cells, 1 / cells, up / cells, align="edge", color=shades)
            rival = sides[1] if len(sides) == 2 else None
            _frame(
                axes, f"{group.capitalize()} ({members[group].sum():,})", side, sides[side], rival
            )
        bar = figure.colorbar(ScalarMappable(scale, DENSITY), ax=grid, shrink=0.7, label="Accounts")
        bar.ax.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        bar.ax.yaxis.set_minor_formatter(NullFormatter())
        return _svg(figure)


def _density(affinities: NDArray[np.float64], side: int, cells: int) -> NDArray[np.float64]:
    rival = np.delete(affinities, side, axis=1).max(axis=1)
    return np.histogram2d(affinities[:, side], rival, cells, [[0, 1], [0, 1]])[0]


def _frame(axes: Axes, title: str, number: int, side: str, rival: str | None) -> None:
    axes.fill([0, 1, 1], [0, 0, 1], color=colour(number), alpha=0.12, linewidth=0, zorder=0)
    if rival:
        axes.fill([0, 0, 1], [0, 1, 1], color=colour(1), alpha=0.12, linewidth=0, zorder=0)
    axes.plot([0, 1], [0, 1], color=INK, linewidth=0.7, linestyle="--")
    axes.set(xlim=(0, 1), ylim=(0, 1), aspect="equal", xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    axes.set_title(title, fontsize=10, fontweight="bold")
    axes.set_xlabel(f"Affinity for {_short(side)}" if rival else _short(side))
    if axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
        axes.set_ylabel(f"Affinity for {_short(rival)}" if rival else "Best other side")


def _short(name: str) -> str:
    return name if len(name) <= 22 else name[:21] + "…"


@contextmanager
def _figure(width: float, height: float) -> Iterator[Figure]:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield Figure(figsize=(width, height), layout="constrained")


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(
        text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
    )
    return text.getvalue()[text.getvalue().index("<svg") :]
