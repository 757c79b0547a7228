"""Each camp's top hashtags outside the topic (the WLGCN paper, section 7.4)."""

from functools import partial

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from stancegraph.core.seeds import UNDECIDED
from stancegraph.core.shares import FEWEST_SHOWN
from stancegraph.report import colours, drawing
from stancegraph.report.blocks import Blocks, Chart
from stancegraph.report.material import Crowd, Debate

LISTED, DRAWN = 50, 8
COLUMNS = ["side", "group", "hashtag", "affinity", "accounts", "part", "part_of_rivals"]


def blocks(crowd: Crowd, debate: Debate) -> Blocks:
    if not crowd.embeddings:
        return
    others, rows = np.setdiff1d(crowd.common, debate.seeds.listed()), []
    used = (crowd.usage.counts[:, others] > 0).T.astype(np.int32)
    for (side, group), members in debate.camps.items():
        accounts = used @ members
        rivals = debate.stances.groups()[group] & ~np.isin(debate.stances.stance, [side, UNDECIDED])
        by_rivals = used @ rivals
        affinities = crowd.embeddings.hashtags[others] @ crowd.embeddings.users[members].mean(
            axis=0
        )
        order = np.argsort(-affinities, kind="stable")
        top = order[accounts[order] >= FEWEST_SHOWN][:LISTED]
        rows += [
            (
                side,
                group,
                name,
                float(affinities[n]),
                int(accounts[n]),
                accounts[n] / members.sum(),
                by_rivals[n] / rivals.sum() if by_rivals[n] >= FEWEST_SHOWN else None,
            )
            for name, n in zip(crowd.names(others[top]), top, strict=True)
        ]
    if not rows:
        return
    data = pl.DataFrame(rows, COLUMNS, orient="row", schema_overrides={COLUMNS[-1]: pl.Float64})
    caption = (
        "The hashtags outside the topic for which each camp has the highest mean affinity, in that "
        "order. A bar is the part of the camp that used it, and a stroke the same on the other "
        f"sides. The data has up to {LISTED} for each."
    )
    draw = partial(_draw, colours.of_stances(debate.stances.topic))
    height = 0.2 + 1.9 * data["side"].n_unique()
    yield Chart(
        f"{debate.slug}-interests", "Each side's other hashtags", caption, data, draw, height
    )


def _draw(shades: dict[str, str], figure: Figure, data: pl.DataFrame) -> None:
    sides = data["side"].unique(maintain_order=True)
    grid = figure.subplots(len(sides), 2, squeeze=False, sharex=True)
    for side, pair in zip(sides, grid, strict=True):
        for group, axes in zip(("active", "silent"), pair, strict=True):
            top = data.filter(pl.col("side") == side, pl.col("group") == group).head(DRAWN)
            axes.barh(range(top.height), top["part"], 0.72, color=shades[side])
            axes.plot(top["part_of_rivals"], range(top.height), "|", c=colours.INK, ms=11, mew=1.5)
            drawing.rows(axes, top["hashtag"].to_list())
            axes.set_ylim(DRAWN - 0.4, -0.6)
            axes.set_title(f"{drawing.short(side)}, {group}", loc="left")
            drawing.percents(axes.xaxis)
            if top.is_empty():
                axes.text(0.02, 0.9, "Too few accounts", transform=axes.transAxes, c=colours.SLATE)
