"""The answer on one topic, in plain words."""

from collections.abc import Iterator

from stancegraph.core.shares import FEWEST_SHOWN, Shares
from stancegraph.report.material import Debate, Material
from stancegraph.report.sections import evaluation

NOTABLE_GAP = 0.03


def difference(debate: Debate) -> str:
    """How the silent differ from the active."""
    if "silent" not in debate.shares:
        return (
            "Active and silent accounts are not shown apart, because fewer than "
            f"{FEWEST_SHOWN} of one kind have evidence."
        )
    active, silent = debate.shares["active"], debate.shares["silent"]
    side = max(debate.sides, key=lambda side: _share(silent, side) - _share(active, side))
    quiet, vocal = _share(silent, side), _share(active, side)
    opening = (
        f"{debate.stances.silent.mean():.0%} of the accounts are silent: they used none of the "
        "topic's hashtags."
    )
    if quiet - vocal < NOTABLE_GAP:
        return f"{opening} They divide much as the active ones do."
    said = f"{opening} Of those, {quiet:.0%} are {side}, against {vocal:.0%} of the active ones"
    if not debate.is_calibrated:
        return f"{said}."
    if silent.intervals[side][0] > active.intervals[side][1]:
        return f"{said}, so listening only to those who post on it would understate that side."
    return f"{said}, but the two intervals overlap."


def trust(material: Material, debate: Debate) -> Iterator[str]:
    everyone = debate.shares["all"]
    if debate.is_calibrated:
        reach = max((high - low) / 2 for low, high in everyone.intervals.values())
        yield f"A share's 95% interval reaches about {max(100 * reach, 1):.0f} points either way."
    yield (
        f"Of the {everyone.with_evidence:,} accounts with evidence, "
        f"{everyone.undecided / everyone.with_evidence:.0%} are too close to call one by one."
    )
    if everyone.no_evidence:
        yield f"Another {everyone.no_evidence:,} have no evidence, and are not counted."
    tested = {"truth": "silent accounts with known sides", "stance": "active accounts made silent"}
    for found in map(evaluation.shown, material.of_kind("evaluate")):
        for score in found.scores:
            is_own = (score.topic, score.model, score.measure) == (
                debate.name,
                found.model,
                "accuracy",
            )
            if is_own and score.table in tested and score.group in ("all", "silent"):
                whom = f"{score.users:,} {tested[score.table]}"
                yield f"In a test on {whom}, it placed {score.value:.0%} correctly."
            if (score.topic, score.measure) == (debate.name, "share error"):
                yield f"A side's share among those was up to {100 * score.value:.0f} points off."
    doubts = sum(seed.verdict == "contradictory" for seed in material.crowd.judge(debate))
    if doubts and debate.is_calibrated:
        yield f"Seeds whose users seem to be on another side: {doubts}."


def _share(group: Shares, side: str) -> float:
    return group.shares[side] or 0
