"""Each side's share among all, active and silent authors."""

from dataclasses import dataclass

from stancegraph.core.seeds import UNDECIDED
from stancegraph.core.stances import Stances


@dataclass(frozen=True)
class Shares:
    topic: str
    group: str
    shares: dict[str, float | None]
    """By side, the mean probability over the authors with evidence. None if there are none."""
    leaning: dict[str, int]
    """By side, the authors whose stance it is."""
    with_evidence: int
    undecided: int
    """Of those with evidence."""
    no_evidence: int


def shares(stances: Stances) -> list[Shares]:
    results, sides = [], list(stances.topic.sides)
    for group, members in stances.groups().items():
        counted = members & (stances.evidence > 0)
        stance, probabilities = stances.stance[counted], stances.probabilities[counted]
        means = probabilities.mean(axis=0).tolist() if counted.any() else [None] * len(sides)
        results.append(
            Shares(
                stances.topic.name,
                group,
                shares=dict(zip(sides, means, strict=True)),
                leaning={side: int((stance == side).sum()) for side in sides},
                with_evidence=len(stance),
                undecided=int((stance == UNDECIDED).sum()),
                no_evidence=int(members.sum()) - len(stance),
            )
        )
    return results
