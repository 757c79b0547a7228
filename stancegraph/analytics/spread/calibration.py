"""From scores to probabilities, by how well the scores foretell the stand-ins' hidden seeds.

A user's scores give the *company* that she keeps. Her *side* is mostly that of her company, and
she then picks a *seed*, mostly of her side. Exceptions and seed noise look alike, so the fit takes
the seeds to be as clean as the data allow. That way a topic which only half follows the main
divide gets modest probabilities, while hijacked seeds show up beside their purer fellows.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

Floats = NDArray[np.float64]

CLEAN_USERS = 25
"""The prior: this many more users were seen using their own side's seeds."""
STRAY_USES = 0.1
"""And each side was seen to use all the seeds this often, so that nothing is impossible."""
CONFORMERS, EXCEPTIONS = 3, 0.15
"""In each company, users seen to be on its side, and on any side."""
BIAS_VARIANCE, STYLE_VARIANCE = 25, 4
"""Of the normal priors on the intercepts and on the slopes of style. That of a weight is 1."""


@dataclass(frozen=True)
class Tests:
    """A row per stand-in."""

    scores: Floats
    """By side and input."""
    styles: Floats
    votes: Floats
    """Her uses of each seed, summing to 1."""
    weights: Floats
    seed_sides: NDArray[np.int64]


@dataclass(frozen=True)
class Calibration:
    weights: Floats
    """Of each input."""
    biases: Floats
    kinship: Floats
    """For two sides, the log of how readily the company of one holds users of the other."""
    seed_use: Floats
    """By side, the log probability of picking each seed."""
    companies: Floats
    """Their shares among the stand-ins."""
    resolution: float
    """How much of the doubt about a stand-in's company her scores remove, from 0 to 1."""
    loss: float


def fit(tests: Tests, caution: float = 1) -> Calibration:
    """The most probable parameters. Style may explain the stand-ins' seeds, but places nobody.

    The weights are multiplied by `caution`.
    """
    model = _Model(tests)
    start = model.start()
    bounds = [(0, 30)] * len(model.scales) + [(-20, 20)] * (len(start) - len(model.scales))
    options = {"maxiter": 300, "ftol": 1e-8}
    best = minimize(model.loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    weights, biases, _, kinship, seed_use = model.unpack(best.x)
    weights = caution * weights
    company = model.company(weights, biases[:, None]).T
    shares = np.average(company, axis=0, weights=tests.weights)
    doubt = np.average(company * (1 - company), axis=0, weights=tests.weights).sum()
    return Calibration(
        weights / model.scales,
        biases - model.centres @ (weights / model.scales),
        kinship,
        seed_use,
        shares,
        float(1 - doubt / (shares * (1 - shares)).sum()),
        float(best.fun),
    )


def sides_by_company(kinship: Floats, balance: Floats) -> Floats:
    return softmax(kinship + np.log(balance), axis=1)


def _mutual(pairs: Floats) -> Floats:
    """Exceptions go both ways, so one side's pure seeds vouch for the company of the other too."""
    return (pairs + pairs.T) * (1 - np.eye(len(pairs)))


class _Model:
    """Stand-ins run along the last axis here, which is several times quicker for few sides."""

    def __init__(self, tests: Tests) -> None:
        weights, sides = tests.weights, tests.scores.shape[1]
        self.centres = np.average(tests.scores, axis=0, weights=weights)
        centred = tests.scores - self.centres
        self.scales = np.sqrt(np.average(np.square(centred), axis=0, weights=weights).mean(axis=0))
        self.scales[self.scales < 1e-6] = np.inf
        self.scores = np.ascontiguousarray((centred / self.scales).T)
        self.styles = (tests.styles - np.average(tests.styles, axis=0, weights=weights)).T.copy()
        self.votes = (tests.votes.T * weights).copy()
        self.is_own = tests.seed_sides == np.arange(sides)[:, None]
        self.popularity = self.votes.sum(axis=1) + 0.5
        self.popularity /= self.popularity.sum()
        self.balance = self.is_own @ self.popularity
        self.conforming = CONFORMERS * np.eye(sides) + EXCEPTIONS * (1 - np.eye(sides)) / (
            sides - 1
        )
        self.clean = CLEAN_USERS / 2

    def start(self) -> Floats:
        sides = len(self.is_own)
        seed_use = np.log(self.popularity * np.where(self.is_own, 1, 0.1))
        neutral = np.zeros(sides * (1 + len(self.styles)))
        return np.concatenate(
            [0.2 * np.isfinite(self.scales), neutral, np.full(sides**2, -1.5), seed_use.ravel()]
        )

    def unpack(self, flat: Floats) -> tuple[Floats, Floats, Floats, Floats, Floats]:
        count = len(self.is_own)
        ends = np.cumsum([len(self.scales), count, count * len(self.styles), count**2])
        weights, biases, slopes, kinship, seeds = np.split(flat, ends)
        seed_use = log_softmax(seeds.reshape(count, -1), axis=1)
        return (
            weights,
            biases,
            slopes.reshape(-1, count),
            _mutual(kinship.reshape(count, -1)),
            seed_use,
        )

    def company(self, weights: Floats, offsets: Floats) -> Floats:
        return softmax(np.einsum("c,ckn->kn", weights, self.scores) + offsets, axis=0)

    def loss(self, flat: Floats) -> tuple[float, Floats]:
        """The negative log posterior, and its gradient."""
        weights, biases, slopes, kinship, log_use = self.unpack(flat)
        sides, use = sides_by_company(kinship, self.balance), np.exp(log_use)
        company = self.company(weights, biases[:, None] + slopes.T @ self.styles)
        side = sides.T @ company
        seed = use.T @ side
        own_use = use * self.is_own
        loyalty = own_use.sum(axis=1, keepdims=True)
        strays = STRAY_USES * len(use) * self.popularity
        fit = (
            np.sum(self.votes * np.log(seed))
            + self.clean * np.log(loyalty).sum()
            + np.sum(strays * log_use)
            + np.sum(self.conforming * np.log(sides))
            - (weights @ weights + biases @ biases / BIAS_VARIANCE) / 2
            - np.vdot(slopes, slopes) / STYLE_VARIANCE / 2
        )

        by_seed = self.votes / seed
        by_side = use @ by_seed
        by_company = sides @ by_side
        by_logit = company * (by_company - (by_company * company).sum(axis=0))
        members = company @ by_side.T * sides + self.conforming
        picks = side @ by_seed.T * use + strays + self.clean * own_use / loyalty
        gradient = [
            np.einsum("ckn,kn->c", self.scores, by_logit) - weights,
            by_logit.sum(axis=1) - biases / BIAS_VARIANCE,
            self.styles @ by_logit.T - slopes / STYLE_VARIANCE,
            _mutual(members - sides * members.sum(axis=1, keepdims=True)),
            picks - use * picks.sum(axis=1, keepdims=True),
        ]
        return -float(fit), -np.concatenate([part.ravel() for part in gradient])
