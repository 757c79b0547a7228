"""One look for every figure, and its files."""

import io
import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, Normalize
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.patches import Patch
from numpy.typing import NDArray

from stancegraph.report.blocks import Chart
from stancegraph.report.colours import FAINT, INK

DOTS_PER_INCH = 300
FONTS = [
    *("Helvetica", "Arial", "Liberation Sans", "DejaVu Sans", "Arial Unicode MS", "Nirmala UI"),
    *("Noto Sans CJK JP", "Microsoft YaHei", "Noto Sans Devanagari", "Noto Sans Thai"),
]
"""Each letter comes from the first of these that is installed and has it."""
STYLE = {
    "svg.fonttype": "none",  # The browser draws the text, so every script works.
    "pdf.fonttype": 42,
    "text.parse_math": False,
    "font.size": 9.5,
    "text.color": INK,
    "axes.edgecolor": FAINT,
    "axes.labelcolor": INK,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    **{f"{axis}tick.color": FAINT for axis in "xy"},
    **{f"{axis}tick.labelcolor": INK for axis in "xy"},
}
UNDATED = {
    "svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]),
    "pdf": {"CreationDate": None},
}


def render(chart: Chart, formats: Iterable[str]) -> dict[str, bytes]:
    files = {}
    style = STYLE | {"svg.hashsalt": chart.name, "font.family": _installed_fonts()}
    with matplotlib.rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(figsize=(chart.width, chart.height), layout="constrained")
        chart.draw(figure, chart.data)
        for ending in formats:
            file = io.BytesIO()
            figure.savefig(file, format=ending, dpi=DOTS_PER_INCH, metadata=UNDATED.get(ending))
            figure.set_layout_engine("none")
            files[ending] = file.getvalue()
    return files


def short(name: str, most: int = 24) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"


def legend(figure: Figure, colours: Mapping[str, str]) -> None:
    patches = [Patch(color=shade) for shade in colours.values()][:16]
    names = [short(name, 30 if len(colours) < 4 else 14) for name in colours][:16]
    figure.legend(patches, names, loc="outside upper center", ncols=5, handlelength=0.9)


def rows(axes: Axes, names: Sequence[str], most: int = 24) -> None:
    """One for each name, from the top down."""
    axes.set_yticks(range(len(names)), [short(name, most) for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.spines["left"].set_visible(False)
    axes.tick_params(left=False)


def percents(*axes: Any) -> None:
    for axis in axes:
        axis.set_major_formatter(lambda part, _: f"{round(100 * part, 4):g}%")


def heat(
    axes: Axes, values: NDArray[np.float64], texts: Any, shades: Colormap, scale: Normalize
) -> None:
    """A table of coloured cells, each with its text."""
    height, width = values.shape
    edges = np.arange(width + 1) - 0.5, np.arange(height + 1) - 0.5
    axes.pcolormesh(*edges, values, cmap=shades, norm=scale, edgecolor="white", linewidth=2)
    for row, column in np.ndindex(height, width):
        is_dark = np.mean(shades(scale(values[row, column]))[:3]) < 0.5
        ink = "white" if is_dark and np.isfinite(values[row, column]) else INK
        axes.text(column, row, texts[row][column], ha="center", va="center", color=ink)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


@cache
def _installed_fonts() -> list[str]:
    installed = {font.name for font in fontManager.ttflist}
    return [*(name for name in FONTS if name in installed), "sans-serif"]
