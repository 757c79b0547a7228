"""How the silent users divide, which is seldom as the seed users do."""

from dataclasses import dataclass

from scipy.special import softmax

from stancegraph.analytics.spread.calibration import Calibration, Floats

LIKENESS = 10
"""Stand-ins are never quite like silent users, so scores are off by some amount for all of them at
once. However many silent users there are, they count as this many for what their scores leave open."""
LIKENESS_ON_TOPIC = 2.5
"""The same, for stand-ins that had to keep their posts on the topic."""
PRIOR_USERS = 2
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
    shares = prior
    for _ in range(STEPS):
        found = shares * ((1 / (ratios @ shares)) @ ratios) / len(ratios)
        shares = (worth * found + PRIOR_USERS * prior) / (worth + PRIOR_USERS)
    return Balance(shares, worth * calibration.resolution + PRIOR_USERS)
