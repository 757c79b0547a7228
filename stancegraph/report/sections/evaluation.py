"""The evaluation's tables, and the curve of annotation effort (the WLGCN paper, section 7.2)."""

from dataclasses import replace

import polars as pl
from matplotlib.figure import Figure

from stancegraph.core.evaluation import Evaluation
from stancegraph.core.shares import FEWEST_SHOWN
from stancegraph.report import colours, drawing, evaluation_tables
from stancegraph.report.blocks import Blocks, Chart
from stancegraph.report.material import Material, Record


def shown(run: Record) -> Evaluation:
    found = Evaluation.of_record(run.scores)
    return replace(found, scores=[score for score in found.scores if score.users >= FEWEST_SHOWN])


def blocks(material: Material) -> Blocks:
    topics = {None, *(debate.name for debate in material.debates)}
    for found in map(shown, material.of_kind("evaluate")):
        scores = [score for score in found.scores if score.topic in topics]
        yield from tables(replace(found, scores=[one for one in scores if one.table != "effort"]))
        for debate in material.debates:
            efforts = [one for one in scores if (one.table, one.topic) == ("effort", debate.name)]
            if len(efforts) > 1:
                data = pl.DataFrame(efforts).select(
                    seeds_a_side=pl.col("group").cast(pl.Int64),
                    accuracy="value",
                    low="low",
                    high="high",
                    users="users",
                )
                caption = (
                    "Accuracy on the active users who were made silent, with only each side's most "
                    "used seeds. The band is a 95% interval."
                )
                title = f"Annotation effort on {debate.name}"
                yield Chart(f"{debate.slug}-effort", title, caption, data, _draw, 2.6)


def tables(found: Evaluation) -> Blocks:
    if found.scores:
        yield from evaluation_tables.tables(found)
        yield " ".join(evaluation_tables.notes(found))


def _draw(figure: Figure, data: pl.DataFrame) -> None:
    axes, seeds = figure.subplots(), data["seeds_a_side"]
    axes.fill_between(seeds, data["low"], data["high"], color=colours.PALE, alpha=0.6, lw=0)
    axes.plot(seeds, data["accuracy"], color=colours.INK, marker="o", clip_on=False)
    axes.set(xlabel="Seeds a side", ylabel="Accuracy", xticks=seeds.to_list())
    axes.set_ylim(min(0.5, *data["low"]), 1)
    drawing.percents(axes.yaxis)
