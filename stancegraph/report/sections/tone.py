"""The characteristic tone of each camp (the WLGCN paper, section 7.4)."""

import numpy as np
import polars as pl
from matplotlib import colormaps
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from stancegraph.analytics.affinity import scaled
from stancegraph.report import drawing
from stancegraph.report.blocks import Blocks, Chart
from stancegraph.report.material import MOST_SIDES, Crowd, Debate

CAPTION = (
    "A hashtag's tone is the mean sentiment of its posts, from -1 to 1, less that of all posts "
    "with the topic's hashtags. A cell averages one side's hashtags, weighted by the camp's "
    "affinity for them. So for silent accounts it is the tone of what they would be drawn to."
)


def blocks(crowd: Crowd, debate: Debate) -> Blocks:
    if not (crowd.embeddings and debate.tones):
        return
    listed, rows = debate.seeds.listed(), []
    tones = np.array([debate.tones.get(name, np.nan) for name in crowd.usage.hashtags[listed]])
    affinities = scaled(crowd.embeddings.users @ crowd.embeddings.hashtags[listed].T)
    of_sides = dict(zip(debate.sides[:MOST_SIDES], debate.seeds.sides, strict=False))
    for owner, own in (of_sides | {"no side": debate.seeds.unsided}).items():
        counted = np.isin(listed, np.intersect1d(own, crowd.common)) & np.isfinite(tones)
        for (side, group), members in debate.camps.items():
            if (weights := affinities[members][:, counted].mean(axis=0)).any():
                rows.append(
                    (owner, side, group, float(np.average(tones[counted], weights=weights)))
                )
    if rows:
        data = pl.DataFrame(rows, ["hashtags_of", "side", "group", "tone"], orient="row")
        height = 1 + 0.5 * data["hashtags_of"].n_unique()
        yield Chart(f"{debate.slug}-tone", "Characteristic tone", CAPTION, data, _draw, height)


def _draw(figure: Figure, data: pl.DataFrame) -> None:
    owners = data["hashtags_of"].unique(maintain_order=True).to_list()
    camps = data.select("side", "group").unique(maintain_order=True).rows()
    values = np.full((len(owners), len(camps)), np.nan)
    for owner, side, group, tone in data.rows():
        values[owners.index(owner), camps.index((side, group))] = tone
    texts = [["" if np.isnan(tone) else f"{tone:+.2f}" for tone in row] for row in values]
    axes, most = figure.subplots(), 1.5 * max(np.nanmax(np.abs(values)), 0.05)
    drawing.heat(axes, values, texts, colormaps["BrBG"], Normalize(-most, most))
    drawing.rows(axes, owners, 18)
    names = [f"{drawing.short(side, 70 // len(camps))}\n{group}" for side, group in camps]
    axes.set_xticks(range(len(camps)), names)
    axes.set(xlabel="Accounts", ylabel="Hashtags of")
