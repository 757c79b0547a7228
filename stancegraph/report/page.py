"""Put the sections in order, and fill the page with them."""

import base64
import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib import resources

import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from stancegraph import __version__
from stancegraph.core.shares import COVERS, FEWEST_SHOWN
from stancegraph.core.spreadsheets import as_text
from stancegraph.core.texts import public_name
from stancegraph.report import answer, colours, drawing
from stancegraph.report.blocks import Block, Blocks, Chart, Table
from stancegraph.report.material import Material
from stancegraph.report.sections import (
    concentration,
    emotions,
    engagement,
    evaluation,
    hashtag_map,
    interests,
    plane,
    retweets,
    seeds,
    shares,
    texts,
    timeline,
    tone,
    tree,
)


@dataclass(frozen=True)
class Written:
    html: str
    blocks: list[Block]
    figures: dict[str, bytes]
    """By file name."""

    def tables(self) -> dict[str, str]:
        """As CSV, by file name: the figures' data, and then the tables in their order."""
        charts = {one.name: one.data for one in self.blocks if isinstance(one, Chart)}
        tables = (one for one in self.blocks if isinstance(one, Table))
        files = {f"{name}.csv": _csv(data) for name, data in charts.items()}
        for number, table in enumerate(tables, start=1):
            cells = pl.DataFrame([table.header, *table.rows], orient="row")
            files[f"table-{number:02}.csv"] = as_text(cells).write_csv(include_header=False)
        return files


def write(material: Material, formats: tuple[str, ...] = ("svg",)) -> Written:
    sections = {title: found for title, blocks in _sections(material) if (found := list(blocks))}
    blocks = [block for section in sections.values() for block in section]
    figures = {
        f"{chart.name}.{ending}": content
        for chart in blocks
        if isinstance(chart, Chart)
        for ending, content in drawing.render(chart, formats).items()
    }
    folder = resources.files("stancegraph.report") / "templates"
    script = (folder / "page.js").read_text(encoding="utf-8")
    html = (
        _templates()
        .get_template("page.html")
        .render(
            material=material,
            sections=sections,
            svg=lambda chart: Markup(
                "<svg" + figures[f"{chart.name}.svg"].decode().split("<svg", 1)[1]
            ),
            script=Markup(script),
            script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )
    return Written(html, blocks, figures)


def _sections(material: Material) -> list[tuple[str, Blocks]]:
    crowd, debates = material.crowd, material.debates
    themes = engagement.themes(crowd, debates) if debates else {}

    def of_debate(number: int) -> Blocks:
        debate = debates[number]
        if debate.shares:
            yield from shares.blocks(debate)
            yield from timeline.blocks(crowd, debate)
            yield from retweets.blocks(crowd, debate)
            yield from engagement.blocks(crowd, debate, themes)
            yield from interests.blocks(crowd, debate)
            yield from tone.blocks(crowd, debate)
            yield from plane.blocks(debate)
            yield from hashtag_map.blocks(crowd, debate)
        yield from seeds.blocks(crowd, debate)

    regressions = material.of_kind("emotions", "regress")
    return [
        *((f"Topic: {debate.name}", of_debate(n)) for n, debate in enumerate(debates)),
        ("The collection", concentration.blocks(crowd.activity)),
        ("Evaluation", evaluation.blocks(material)),
        ("What the posts say", texts.of_posts(material)),
        ("Across topics", texts.across_topics(material)),
        ("The hashtag tree", tree.blocks(crowd, material.tree) if material.tree else iter(())),
        ("Interests", (block for run in regressions for block in emotions.blocks(crowd, run))),
    ]


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("stancegraph.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "count": "{:,}".format,
        "percent": "{:.0%}".format,
        "csv": _csv,
        "model": public_name,
    }
    templates.globals |= {
        "answer": answer,
        "colours": colours,
        "covers": COVERS.replace("your seeds", "the seeds"),
        "fewest": FEWEST_SHOWN,
        "version": __version__,
        "today": datetime.now(UTC).date().isoformat(),
    }
    return templates


def _csv(data: pl.DataFrame) -> str:
    return as_text(data).with_columns(pl.col(pl.Float64).round_sig_figs(6)).write_csv()
