"""What the text models found, and how stances go together across topics."""

from functools import partial
from typing import Any

import numpy as np
import polars as pl
from matplotlib import colormaps
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from stancegraph.core.shares import FEWEST_SHOWN
from stancegraph.core.texts import Homophily
from stancegraph.report import drawing
from stancegraph.report.blocks import Blocks, Chart, Table
from stancegraph.report.material import MOST_SIDES, Material
from stancegraph.report.sections import evaluation


def of_posts(material: Material) -> Blocks:
    for run in material.of_kind("text stance", "text affect"):
        yield _labelling(run.scores["labelling"], run.kind == "text stance")
    for run in material.of_kind("text evaluate"):
        yield from evaluation.tables(evaluation.shown(run))


def across_topics(material: Material) -> Blocks:
    for run in material.of_kind("cross-topic"):
        for number, pair in enumerate(run.scores["associations"], start=1):
            yield from _association(number, pair)
        yield from evaluation.tables(evaluation.shown(run))


def _few(count: int | None) -> str:
    return (
        "" if count is None else f"under {FEWEST_SHOWN}" if count < FEWEST_SHOWN else f"{count:,}"
    )


def _labelling(found: dict[str, Any], is_stance: bool) -> Table:
    posts, users = found["posts"], found["users"]
    rows = [
        [label, _few(posts.get(label)), *[_few(users.get(label))] * is_stance]
        for label in posts | users
    ]
    said = []
    if scores := ", ".join(f"{model} {score:.2f}" for model, score in found["held_out"].items()):
        said.append(f"Macro-F1 on held-out {'hashtag labels' if is_stance else 'texts'}: {scores}.")
    if found["agreement"] is not None:
        said.append(
            "A linear model labelled most posts, and agrees with the transformer on "
            f"{found['agreement']:.0%}."
        )
    if found["retweets"] and found["retweets"]["within"] >= FEWEST_SHOWN:
        said.append(Homophily(**found["retweets"]).in_words())
    title = f"Stance of the posts on {found['name']}" if is_stance else found["name"].capitalize()
    return Table(title, ["", "Posts", *["Authors"] * is_stance], rows, " ".join(said))


def _association(number: int, pair: dict[str, Any]) -> Blocks:
    cells = [
        (first, second, count if count >= FEWEST_SHOWN else None)
        for first, row in list(pair["users"].items())[:MOST_SIDES]
        for second, count in list(row.items())[:MOST_SIDES]
    ]
    if not any(count for *_, count in cells):
        return
    schema = {"side_on_first": pl.String, "side_on_second": pl.String, "authors": pl.Int64}
    data, topics = pl.DataFrame(cells, schema, orient="row"), pair["topics"]
    caption = "Authors by the stance of their own posts on each topic."
    if pair["cramers_v"] is not None:
        caption += f" Cramér's V is {pair['cramers_v']:.2f} (p = {pair['p_value']:.2g})."
    height = 0.8 + 0.55 * data["side_on_first"].n_unique()
    yield Chart(
        f"topics-{number}", " and ".join(topics), caption, data, partial(_draw, topics), height
    )


def _draw(topics: list[str], figure: Figure, data: pl.DataFrame) -> None:
    first, second = (data[:, n].unique(maintain_order=True).to_list() for n in (0, 1))
    counts, axes = (
        data["authors"].fill_null(0).to_numpy().reshape(len(first), -1),
        figure.subplots(),
    )
    texts = [list(map(_few, row)) for row in counts.tolist()]
    scale = Normalize(-0.1 * counts.max(), 1.2 * counts.max())
    drawing.heat(axes, counts.astype(np.float64), texts, colormaps["Greys"], scale)
    drawing.rows(axes, first)
    axes.set_xticks(range(len(second)), [drawing.short(side, 70 // len(second)) for side in second])
    axes.set(ylabel=drawing.short(topics[0], 16), xlabel=drawing.short(topics[1]))
