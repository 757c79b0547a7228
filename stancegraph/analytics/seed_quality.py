"""Whether the users of each seed are really on its side."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stancegraph.analytics.measures import wilson
from stancegraph.analytics.seeds import SeedColumns
from stancegraph.core.usage import Usage

FEWEST_ACCOUNTS = 5
PURE = 0.8
"""A seed is hijacked if surely less than this part of its users is on its side,"""
CONTRARY = 0.4
"""and contradictory if surely less than this is, and most are on one other."""


@dataclass(frozen=True)
class Seed:
    hashtag: str
    side: str
    accounts: int
    purity: float | None
    """The part of them that is on its side, by all their evidence."""
    overlap: float | None
    """The part that also used another side's seed."""
    rival: str | None
    """The side of most of the rest."""
    verdict: str
    """fine, unused, rare, hijacked, contradictory, or untested if the seeds separate nothing."""


def warnings(seeds: list[Seed]) -> list[str]:
    found = [
        f"#{seed.hashtag} looks contradictory: only {seed.purity:.0%} of its accounts seem to be "
        f"{seed.side}. Move it to {seed.rival}, or drop it."
        for seed in seeds
        if seed.verdict == "contradictory"
    ]
    if hijacked := [f"#{seed.hashtag}" for seed in seeds if seed.verdict == "hijacked"]:
        found.append(
            f"Other sides use {' '.join(hijacked)} a lot. The method allows for that while a side "
            "has purer seeds. Leave the side empty for a hashtag that makes no camp."
        )
    return found


def judge(
    usage: Usage, seeds: SeedColumns, probabilities: NDArray[np.float64], separates: bool
) -> list[Seed]:
    sides, judged = list(seeds.topic.sides), []
    by_side = np.column_stack([usage.counts[:, columns].sum(axis=1) for columns in seeds.sides])
    for number, (side, columns) in enumerate(zip(sides, seeds.sides, strict=True)):
        used = usage.counts[:, columns].tocsc()
        users_of = dict(
            zip(usage.hashtags[columns], np.split(used.indices, used.indptr[1:-1]), strict=False)
        )
        for hashtag in seeds.topic.sides[side]:
            if (users := users_of.get(hashtag)) is None:
                judged.append(Seed(hashtag, side, 0, None, None, None, "unused"))
                continue
            overlap = float(np.delete(by_side[users], number, axis=1).any(axis=1).mean())
            if not separates:
                judged.append(Seed(hashtag, side, len(users), None, overlap, None, "untested"))
                continue
            split = probabilities[users].mean(axis=0)
            rival = int(np.where(np.arange(len(sides)) == number, -1, split).argmax())
            # A stray post by a busy opponent is no hijacking.
            weights = by_side[users, number] / by_side[users].sum(axis=1)
            loyalty = float(np.average(probabilities[users, number], weights=weights))
            purity = float(split[number])
            verdict = _verdict(purity, loyalty, float(split[rival]), len(users))
            judged.append(Seed(hashtag, side, len(users), purity, overlap, sides[rival], verdict))
    return judged


def _verdict(purity: float, loyalty: float, rival: float, users: int) -> str:
    if users < FEWEST_ACCOUNTS:
        return "rare"
    if wilson(purity, users)[1] < CONTRARY and rival > 0.5:
        return "contradictory"
    return "hijacked" if wilson(loyalty, users)[1] < PURE else "fine"
