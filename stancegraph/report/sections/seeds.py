"""How pure the seeds are, and how many accounts they reach."""

from functools import partial

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from stancegraph.core.shares import FEWEST_SHOWN
from stancegraph.report import colours, drawing
from stancegraph.report.blocks import Blocks, Chart, Table
from stancegraph.report.material import Crowd, Debate

MOST_DRAWN = 30


def blocks(crowd: Crowd, debate: Debate) -> Blocks:
    columns = crowd.common[np.isin(crowd.common, np.concatenate(debate.seeds.sides))]
    names = crowd.names(columns)
    if len(columns) and debate.shares:
        data = _judged(crowd, debate, columns).with_columns(hashtag=pl.Series(names))
        draw = partial(_draw, colours.of_stances(debate.stances.topic))
        height = max(3, 1.1 + 0.2 * min(len(columns), MOST_DRAWN))
        title = "Seed purity and coverage"
        yield Chart(f"{debate.slug}-seeds", title, _caption(crowd, debate), data, draw, height)
    rows = []
    for side, own in zip(debate.sides, debate.seeds.sides, strict=True):
        shown = [
            f"{name} ({crowd.accounts[column]:,})"
            for name, column in zip(names, columns, strict=True)
            if column in own
        ]
        if rare := len(debate.stances.topic.sides[side]) - len(shown):
            shown.append(f"{rare:,} that fewer than {FEWEST_SHOWN} authors used")
        if known := len(debate.stances.topic.accounts.get(side, ())):
            shown.append(f"{known:,} known, not named here")
        rows.append([side, ", ".join(shown)])
    yield Table("Seeds", ["Side", "Seeds, with their authors"], rows, is_prose=True)


def _judged(crowd: Crowd, debate: Debate, columns: np.ndarray) -> pl.DataFrame:
    by_name = {seed.hashtag: seed for seed in crowd.judge(debate)}
    used, reached, rows = crowd.usage.counts[:, columns].tocsc(), set(), []
    active = (~debate.stances.silent).sum()
    for name, users in zip(
        crowd.usage.hashtags[columns], np.split(used.indices, used.indptr[1:-1]), strict=True
    ):
        reached.update(users.tolist())
        rows.append(vars(by_name[name]) | {"coverage": len(reached) / active})
    return pl.DataFrame(rows).drop("rival")


def _caption(crowd: Crowd, debate: Debate) -> str:
    sides_used = np.sum(
        [crowd.usage.counts[:, own].sum(axis=1) > 0 for own in debate.seeds.sides], 0
    )
    loyal = np.mean(sides_used[sides_used > 0] == 1)
    return (
        "Left: the part of each seed's authors that is on its side, by all their evidence. Right: "
        f"the part of the active authors that the most used seeds reach. {loyal:.0%} of the "
        "authors with a seed used those of one side only."
    )


def _draw(shades: dict[str, str], figure: Figure, data: pl.DataFrame) -> None:
    purity, coverage = figure.subplots(1, 2, width_ratios=[1.2, 1])
    top = data.head(MOST_DRAWN).sort("side", maintain_order=True)
    purity.barh(range(top.height), top["purity"], 0.72, color=[shades[s] for s in top["side"]])
    drawing.rows(purity, top["hashtag"].to_list())
    purity.set(xlim=(0, 1), xlabel="On its side")
    coverage.plot(
        range(data.height + 1),
        [0, *data["coverage"]],
        color=colours.SLATE,
        marker=".",
        clip_on=False,
    )
    coverage.set(xlim=(0, None), ylim=(0, 1), xlabel="Seeds", ylabel="Active authors reached")
    coverage.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    drawing.percents(purity.xaxis, coverage.yaxis)
    drawing.legend(figure, {side: shades[side] for side in top["side"]})
