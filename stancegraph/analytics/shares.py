"""Each side's share among all, active and silent authors."""

import numpy as np
from numpy.typing import NDArray

from stancegraph.analytics.measures import Z
from stancegraph.core.seeds import UNDECIDED
from stancegraph.core.shares import Interval, Shares
from stancegraph.core.stances import Stances


def shares(stances: Stances, errors: NDArray[np.float32] | None, separates: bool) -> list[Shares]:
    """`errors` are those that authors share, by source, author and side.

    Unless the seeds separate the silent, the active authors alone don't speak for all.
    """
    results, sides = [], list(stances.topic.sides)
    for group, members in stances.groups().items():
        counted = members & (stances.evidence > 0)
        stance, probabilities = stances.stance[counted], stances.probabilities[counted]
        has_answer = counted.any() and (separates or not stances.silent[members].any())
        means = probabilities.mean(axis=0).tolist() if has_answer else [None] * len(sides)
        intervals = (
            _intervals(probabilities, errors[:, counted])
            if has_answer and errors is not None
            else []
        )
        results.append(
            Shares(
                stances.topic.name,
                group,
                shares=dict(zip(sides, means, strict=True)),
                leaning={side: int((stance == side).sum()) for side in sides},
                with_evidence=len(stance),
                undecided=int((stance == UNDECIDED).sum()),
                no_evidence=int(members.sum()) - len(stance),
                intervals=dict(zip(sides, intervals, strict=False)),
            )
        )
    return results


def _intervals(probabilities: NDArray[np.float64], errors: NDArray[np.float32]) -> list[Interval]:
    shared = np.square(errors.mean(axis=1, dtype=np.float64)).sum(axis=0)
    own = (probabilities * (1 - probabilities)).mean(axis=0) / len(probabilities)
    ends = probabilities.mean(axis=0)[:, None] + np.outer(np.sqrt(shared + own), [-Z, Z])
    return [(low, high) for low, high in ends.clip(0, 1).tolist()]
