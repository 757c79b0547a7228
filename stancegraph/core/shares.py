"""How a group of authors divides."""

from dataclasses import dataclass, field
from typing import Any

Interval = tuple[float, float]
FEWEST_SHOWN = 5
"""What is passed around says nothing of fewer accounts."""


@dataclass(frozen=True)
class Corrected:
    """The shares among the accounts that a coder can place."""

    shares: dict[str, float]
    intervals: dict[str, Interval]
    coded: int
    cannot_tell: float
    """The part of the coded accounts."""


@dataclass(frozen=True)
class Agreement:
    """Of two coders, with "can't tell" as an answer like any other."""

    topic: str
    accounts: int
    agreement: float
    kappa: float | None
    interval: Interval | None


@dataclass(frozen=True)
class Shares:
    topic: str
    group: str
    shares: dict[str, float | None]
    """By side, the mean probability over the authors with evidence. None if there is no answer."""
    leaning: dict[str, int]
    """By side, the authors whose stance it is."""
    with_evidence: int
    undecided: int
    """Of those with evidence."""
    no_evidence: int
    intervals: dict[str, Interval] = field(default_factory=dict)
    """By side, at 95%. The affinity method has none."""
    by: str | None = None
    """The month or the value of a profile column that the authors share."""
    run: int | None = None
    """In a comparison."""
    corrected: Corrected | None = None

    @staticmethod
    def of_record(scores: dict[str, Any]) -> list["Shares"]:
        return [
            Shares(
                **row
                | {
                    "intervals": {
                        side: tuple(ends) for side, ends in row.get("intervals", {}).items()
                    }
                }
            )
            for row in scores["shares"]
        ]


def large_enough(groups: list[Shares]) -> list[Shares]:
    """One small group hides the other too, or subtraction from the whole would give it away."""
    everyone, *parts = groups
    if all(part.with_evidence >= FEWEST_SHOWN for part in parts):
        return groups
    return [everyone] if everyone.with_evidence >= FEWEST_SHOWN else []


COVERS = (
    "An interval covers the choice among your seeds, how far silent accounts may differ from those "
    "that used them, and chance. It leaves out who is missing from the collection, accounts with "
    "no evidence, and any fault that all of a side's seeds share, or its only one has."
)
UNCALIBRATED = (
    "The affinity method's scores are uncalibrated, so its shares have no interval and can be far "
    "off."
)
