"""What active and silent authors post about (the WLGCN paper, section 3.3)."""

import textwrap

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from numpy.typing import NDArray

from stancegraph.analytics import communities
from stancegraph.core.shares import FEWEST_SHOWN
from stancegraph.report import colours, drawing
from stancegraph.report.blocks import Blocks, Chart
from stancegraph.report.material import Crowd, Debate

GROUPED_HASHTAGS, MOST_THEMES, NAMING = 500, 14, 3
SHADES = {"active": colours.SLATE, "silent": colours.PALE}

Themes = dict[str, NDArray[np.int64]]


def themes(crowd: Crowd, debates: list[Debate]) -> Themes:
    """Each one's columns: the user's own, or else communities named by their top hashtags."""
    if crowd.themes:
        return {
            theme: np.flatnonzero(crowd.usage.hashtags.is_in(names))
            for theme, names in crowd.themes.items()
        }
    listed = [column for debate in debates for column in debate.seeds.listed()]
    columns = crowd.common[~np.isin(crowd.common, listed)][:GROUPED_HASHTAGS]
    if len(columns) < 2:
        return {}
    groups = communities.of_hashtags(crowd.usage.counts[:, columns])
    members = [columns[groups == group] for group in np.unique(groups)[: 2 * MOST_THEMES]]
    return {" ".join(crowd.names(own[:NAMING])): own for own in members}


def blocks(crowd: Crowd, debate: Debate, grouped: Themes) -> Blocks:
    if "silent" not in debate.shares:
        return
    listed, counts, rows = debate.seeds.listed(), crowd.usage.counts, []
    elsewhere = counts.sum(axis=1) - counts[:, listed].sum(axis=1)
    for theme, columns in grouped.items():
        uses = counts[:, np.setdiff1d(columns, listed)].sum(axis=1, dtype=np.float64)
        for group in SHADES:
            members = debate.stances.groups()[group]
            if (accounts := np.count_nonzero(uses[members])) >= FEWEST_SHOWN:
                rows.append(
                    (theme, group, accounts, uses[members].sum() / elsewhere[members].sum())
                )
    if not rows:
        return
    data = pl.DataFrame(rows, ["theme", "group", "accounts", "part_of_uses"], orient="row")
    data = data.sort(-pl.col("part_of_uses").sum().over("theme"), maintain_order=True)
    source = (
        "The themes are the researcher's own."
        if crowd.themes
        else "A theme is a community of hashtags that share authors, named by its most used."
    )
    caption = (
        f"The part of each group's uses of hashtags, the topic's own aside. {source} A missing bar "
        f"stands for fewer than {FEWEST_SHOWN} accounts."
    )
    height = 1.1 + 0.36 * min(data["theme"].n_unique(), MOST_THEMES)
    title = "What active and silent accounts post about"
    yield Chart(f"{debate.slug}-themes", title, caption, data, _draw, height)


def _draw(figure: Figure, data: pl.DataFrame) -> None:
    axes, names = (
        figure.subplots(),
        data["theme"].unique(maintain_order=True)[:MOST_THEMES].to_list(),
    )
    for offset, (group, shade) in zip((-0.19, 0.19), SHADES.items(), strict=True):
        own = data.filter(pl.col("theme").is_in(names), group=group)
        places = [names.index(theme) + offset for theme in own["theme"]]
        axes.barh(places, own["part_of_uses"], 0.38, color=shade)
    drawing.rows(
        axes, [textwrap.fill(name, 44, max_lines=2, placeholder=" …") for name in names], 90
    )
    drawing.percents(axes.xaxis)
    drawing.legend(figure, SHADES)
