"""Users' emotions, and how well their interests predict them (the hashtag tree paper)."""

from typing import Any

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from stancegraph.core.shares import FEWEST_SHOWN
from stancegraph.report import colours, drawing
from stancegraph.report.blocks import Blocks, Chart, Table
from stancegraph.report.material import Crowd, Record

SHADES = {"baseline": colours.PALE, "semantic": colours.SLATE}


def blocks(crowd: Crowd, run: Record) -> Blocks:
    found, are_emotions = run.scores, run.kind == "emotions"
    if not found["regressions"]:
        return
    ends = pl.col("gain_interval").list
    data = (
        pl.DataFrame(found["regressions"], infer_schema_length=None)
        .with_columns(
            mean=pl.col("target").replace_strict(found["means"]),
            gain_low=ends.first(),
            gain_high=ends.last(),
        )
        .drop("gain_interval")
    )
    caption = " ".join(
        [
            f"Over {found['users']:,} authors with {run.settings['min_posts']} posts or more. The "
            "baseline vector is the hashtags that one interacts with, and the semantic vector "
            "spreads them over the tree.",
            *found["notes"],
        ]
    )
    title = (
        "Emotions, and how well interests predict them"
        if are_emotions
        else "What interests predict"
    )
    name = "emotions" if are_emotions else "targets"
    yield Chart(name, title, caption, data, _draw, 1.3 + 0.36 * data.height)
    header = ["R²", "Baseline, in sample", "Semantic, in sample", "p", "Gain on unseen users (95%)"]
    yield Table("", header, [_row(row) for row in data.to_dicts()])
    improved = found["improved"]
    rows = [
        [f"#{one['hashtag']}", f"{one['rest']:.0%}", f"{one['top']:.0%}"]
        for one, may in zip(improved, crowd.may_name(x["hashtag"] for x in improved), strict=True)
        if may and one["top"] * found["users"] / 10 >= FEWEST_SHOWN
    ]
    if rows:
        title = "Hashtags of the tenth whom the semantic vector helps most"
        yield Table(title, ["", "The rest", "That tenth"], rows)


def _row(one: dict[str, Any]) -> list[str]:
    figures = (one[name] for name in ("baseline_r2", "semantic_r2", "p_value"))
    gain = "{gain:+.3f} ({gain_low:+.3f} to {gain_high:+.3f})".format(**one)
    return [one["target"], *("-" if value is None else f"{value:.3f}" for value in figures), gain]


def _draw(figure: Figure, data: pl.DataFrame) -> None:
    (means, fits), places = figure.subplots(1, 2, sharey=True), np.arange(data.height)
    means.barh(places, data["mean"], 0.6, color=colours.FAINT)
    means.set_xlabel("Mean")
    for offset, (kind, shade) in zip((-0.19, 0.19), SHADES.items(), strict=True):
        fits.barh(places + offset, data[f"validated_{kind}_r2"], 0.38, color=shade)
    fits.set_xlabel("R² on unseen users")
    for axes in (means, fits):
        drawing.rows(axes, data["target"].to_list())
    drawing.legend(figure, SHADES)
