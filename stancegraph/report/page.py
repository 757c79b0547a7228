"""Fill the page. Nothing that describes fewer than five accounts goes on it."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from stancegraph import __version__
from stancegraph.core.filters import Population
from stancegraph.core.shares import COVERS, FEWEST_SHOWN, Shares, large_enough
from stancegraph.core.stances import Stances
from stancegraph.gnn.settings import TrainingSettings
from stancegraph.report import charts, colours


@dataclass(frozen=True)
class Facts:
    collection: dict[str, int]
    population: Population
    model: TrainingSettings
    training: dict[str, Any]
    seeds: dict[str, tuple[str, int]]
    """For each seed that was used: its usual spelling, and by how many accounts."""
    found: dict[str, dict[str, Any]]
    """Each topic's scores, as its run recorded them."""
    calibrated: bool
    fingerprint: str


def render(topics: list[Stances], facts: Facts) -> str:
    templates = Environment(
        loader=PackageLoader("stancegraph.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"count": "{:,}".format, "percent": "{:.0%}".format}
    return templates.get_template("page.html").render(
        topics=[_section(stances, facts) for stances in topics],
        facts=facts,
        colour=colours.colour,
        most_panels=len(colours.PALETTE),
        covers=COVERS.replace("your seeds", "the seeds"),
        fewest=FEWEST_SHOWN,
        version=__version__,
        today=datetime.now(UTC).date().isoformat(),
    )


def _section(stances: Stances, facts: Facts) -> dict[str, Any]:
    found = facts.found[stances.topic.name]
    groups = [] if found.get("unanswered") else large_enough(Shares.of_record(found))
    # Affinities come from hashtags, which fewer accounts have than have evidence.
    drawn = {
        name: members & stances.affinities.any(axis=1) for name, members in stances.groups().items()
    }
    compared = {group.group: drawn[group.group] for group in groups[1:] or groups}
    has_plane = compared and all(members.sum() >= FEWEST_SHOWN for members in compared.values())
    shown = {name: seed for name, seed in facts.seeds.items() if seed[1] >= FEWEST_SHOWN}
    seeds = {
        side: [shown[name] for name in names if name in shown]
        for side, names in stances.topic.sides.items()
    }
    return {
        "name": stances.topic.name,
        "sides": stances.topic.sides,
        "seeds": seeds,
        "seed_count": sum(name in facts.seeds for name in stances.topic.hashtags),
        "groups": {group.group: group for group in groups},
        "silent_part": stances.silent.mean(),
        "bars": groups and Markup(charts.share_bars(groups)),
        "unanswered": bool(found.get("unanswered")),
        "channels": {
            name: part for name, part in found.get("channels", {}).items() if part >= 0.005
        },
        "known": stances.topic.accounts,
        "plane": has_plane and Markup(charts.stance_plane(stances, compared)),
    }
