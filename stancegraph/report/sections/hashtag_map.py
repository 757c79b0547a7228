"""The seeds among other hashtags, before and after training (the WLGCN paper, section 7.1)."""

from functools import partial

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from numpy.typing import NDArray
from sklearn.manifold import TSNE
from sklearn.metrics.pairwise import cosine_similarity

from stancegraph.report import colours, drawing
from stancegraph.report.blocks import Blocks, Chart, Table
from stancegraph.report.material import Crowd, Debate

MOST_SEEDS, OTHERS, FEWEST = 100, 60, 10
MARKERS = "os^DvPX*"


def blocks(crowd: Crowd, debate: Debate) -> Blocks:
    side_of = {
        column: side
        for side, own in zip(debate.sides, debate.seeds.sides, strict=True)
        for column in own.tolist()
    }
    is_seed = np.isin(crowd.common, list(side_of))
    seeds = crowd.common[is_seed][:MOST_SEEDS]
    columns = np.concatenate([seeds, crowd.common[~is_seed][:OTHERS]])
    if not crowd.embeddings or len(seeds) < 2 or len(columns) < FEWEST:
        return
    text, audiences = crowd.embeddings.from_text, (crowd.usage.counts[:, columns] > 0).T
    cosines = {
        "Before training": cosine_similarity(audiences if text is None else text[columns]),
        "After training": cosine_similarity(crowd.embeddings.hashtags[columns]),
    }
    sides = pl.Series([side_of.get(column) for column in columns.tolist()], dtype=pl.String)
    hashtags = pl.DataFrame({"hashtag": crowd.names(columns), "side": sides})
    data = pl.concat(
        hashtags.with_columns(stage=pl.lit(stage)).hstack(_placed(values))
        for stage, values in cosines.items()
    )
    before = "the set of its authors" if text is None else "its FastText vector"
    caption = (
        "A t-SNE map of the seeds and the most used other hashtags, on which only nearness means "
        f"anything. Before training, a hashtag is {before}. Training is not told the seeds."
    )
    draw = partial(_draw, colours.of_stances(debate.stances.topic))
    title = "Hashtags before and after training"
    yield Chart(f"{debate.slug}-hashtags", title, caption, data, draw, 3.9)
    own = sides.head(len(seeds)).to_numpy()
    same = own[:, None] == own
    pairs = [same & ~np.eye(len(own), dtype=bool), ~same]
    rows = [
        [stage, *(_mean(values[: len(own), : len(own)][chosen]) for chosen in pairs)]
        for stage, values in cosines.items()
    ]
    yield Table("", ["Mean cosine of seeds", "Within a side", "Between sides"], rows)


def _mean(values: NDArray[np.float64]) -> str:
    return f"{values.mean():.2f}" if len(values) else "-"


def _placed(cosines: NDArray[np.float64]) -> pl.DataFrame:
    tsne = TSNE(
        perplexity=min(15, len(cosines) / 4),
        metric="precomputed",
        init="random",
        method="exact",
        max_iter=500,
        random_state=0,
    )
    places = tsne.fit_transform((1 - cosines).clip(min=0)).astype(float)
    return pl.DataFrame(places.round(3), ["x", "y"], orient="row")


def _draw(shades: dict[str, str], figure: Figure, data: pl.DataFrame) -> None:
    sides = [side for side in shades if side in data["side"]]
    for axes, stage in zip(figure.subplots(1, 2), data.partition_by("stage"), strict=True):
        others = stage.filter(pl.col("side").is_null())
        axes.scatter(others["x"], others["y"], 14, colours.PALE, linewidth=0)
        for number, side in enumerate(sides):
            own, marker = stage.filter(pl.col("side") == side), MARKERS[number % len(MARKERS)]
            axes.scatter(own["x"], own["y"], 48, shades[side], marker=marker, ec="white", lw=0.6)
        axes.set(title=stage["stage"][0], xticks=[], yticks=[])
        axes.spines[:].set(visible=True, color=colours.PALE)
    drawing.legend(figure, {side: shades[side] for side in sides} | {"others": colours.PALE})
