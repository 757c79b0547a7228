"""How the silent users divide, which is seldom as the seed users do."""

from dataclasses import dataclass

from scipy.special import softmax

from stancegraph.analytics.spread.calibration import Calibration, Floats

LIKENESS = 10
"""Stand-ins are never quite like silent users, so the scores of all are off by some amount. However
many silent users there are, they count as this many in what their scores leave open."""
LIKENESS_ON_TOPIC = 2.5
"""The same, for stand-ins that had to keep their posts on the topic."""
PRIOR_USERS = 2
MOST_GAIN = 2
"""Estimating the balance multiplies any shift in the mean score, be it real or a bias, by up to
1 / resolution. It is held to this factor."""
STEPS = 60


@dataclass(frozen=True)
class Balance:
    shares: Floats
    users: float
    """As sure as a random sample of this many would make it."""


def expected(of_seed_users: Floats) -> Floats:
    """Before looking at the silent: half-way from the seed users' balance to an even one."""
    return (of_seed_users + 1 / len(of_seed_users)) / 2


def estimate(
    logits: Floats, calibration: Calibration, prior: Floats, on_topic: float, off_topic: float
) -> Balance:
    """By expectation maximisation, held near the prior as far as the scores are weak.

    `on_topic` and `off_topic` are the numbers of users that each kind of stand-in comes from.
    """
    if not len(logits):
        return Balance(prior, PRIOR_USERS)
    ratios = softmax(logits, axis=1) / calibration.companies
    unlikeness = (on_topic / LIKENESS_ON_TOPIC + off_topic / LIKENESS + 1) / (on_topic + off_topic)
    worth = 1 / ((1 - calibration.resolution) * unlikeness + 1 / len(logits))
    heed = min(
        worth / (worth + PRIOR_USERS), (1 - 1 / MOST_GAIN) / max(1 - calibration.resolution, 1e-9)
    )
    shares = prior
    for _ in range(STEPS):
        found = shares * ((1 / (ratios @ shares)) @ ratios) / len(ratios)
        shares = heed * found + (1 - heed) * prior
    return Balance(shares, PRIOR_USERS * (1 + calibration.resolution * heed / (1 - heed)))
