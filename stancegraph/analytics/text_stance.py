"""From a classifier's scores on posts to probabilities, users' stances, and a check on retweets."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from stancegraph.core.texts import Homophily

Floats = NDArray[np.float64]

SEED_ODDS = 9
"""By how much a post's own hashtags multiply the odds of their side."""
SURE = 0.8
UNPLACED = -1


@dataclass(frozen=True)
class Correction:
    """For a classifier that was trained as if all classes were equally common."""

    frequencies: list[float]
    temperature: float
    tagged: float = 1
    """The part of opinions that carry a seed. Hashtags call the rest no opinion."""

    def probabilities(self, logits: NDArray[np.floating]) -> Floats:
        return softmax(
            logits.astype(np.float64) / self.temperature + np.log(self.frequencies), axis=1
        )

    def of_opinions(
        self, logits: NDArray[np.floating], weak: NDArray[np.int64] | None = None
    ) -> Floats:
        """The last class is no opinion. `weak` has each post's label from its hashtags."""
        sides = self.probabilities(logits)[:, :-1] + 1e-12
        opinion = np.minimum(sides.sum(axis=1) / self.tagged, 1)
        if weak is not None:
            is_seeded = weak[:, None] == np.arange(sides.shape[1])
            sides, opinion = (
                sides * SEED_ODDS**is_seeded,
                np.maximum(opinion, is_seeded.any(axis=1)),
            )
        return np.column_stack([sides * (opinion / sides.sum(axis=1))[:, None], 1 - opinion])


def correction(
    counts: NDArray[np.int64],
    logits: NDArray[np.floating],
    labels: NDArray[np.int64],
    has_no_opinion: bool,
) -> Correction:
    """`counts` are of the classes before sampling. The logits and labels are of held-out texts."""
    frequencies = (counts + 0.5) / (counts + 0.5).sum()

    def loss(log_temperature: float) -> float:
        fitted = log_softmax(logits / np.exp(log_temperature) + np.log(frequencies), axis=1)
        return float(log_temperature**2 - fitted[np.arange(len(labels)), labels].sum())

    best = minimize_scalar(loss, bounds=(-2, 4), method="bounded").x
    found = Correction(frequencies.tolist(), float(np.exp(best)))
    seeded = labels < len(counts) - 1
    if not has_no_opinion or not seeded.any():
        return found
    # Elkan and Noto: a post that surely has an opinion gets the probability that such are tagged.
    tagged = 1 - found.probabilities(logits[seeded])[:, -1].mean()
    return Correction(found.frequencies, found.temperature, float(tagged))


def likeliest(probabilities: Floats) -> NDArray[np.int64]:
    """A post that more likely has an opinion than not gets its likeliest side."""
    none = probabilities.shape[1] - 1
    return np.where(probabilities[:, none] >= 0.5, none, probabilities[:, :none].argmax(axis=1))


def roll_up(
    probabilities: Floats, authors: NDArray[np.int64], count: int, frequencies: list[float]
) -> tuple[Floats, NDArray[np.int64]]:
    """Each author's probabilities of the sides, and her side's number or UNPLACED.

    Her posts add their evidence over the sides' usual frequencies, as far as they have an opinion.
    The sum is divided by the root of their number, since they share their errors.
    """
    opinion, usual = 1 - probabilities[:, -1], np.log(frequencies[:-1])
    evidence = (np.log(probabilities[:, :-1] + 1e-9) - usual) * opinion[:, None]
    opinions = np.bincount(authors, opinion, count)
    summed = np.column_stack([np.bincount(authors, column, count) for column in evidence.T])
    found = softmax(usual + summed / np.sqrt(np.maximum(opinions, 1))[:, None], axis=1)
    top = found.argmax(axis=1)
    is_own = found.max(axis=1) > softmax(usual)[top]
    return found, np.where((found.max(axis=1) >= SURE) & (opinions >= 0.5) & is_own, top, UNPLACED)


def homophily(pairs: NDArray[np.int64]) -> Homophily | None:
    """From the number of retweeting pairs by the retweeter's side and the retweeted's."""
    total, within = int(pairs.sum()), int(np.trace(pairs))
    if not total:
        return None
    chance = float(pairs.sum(axis=1) @ pairs.sum(axis=0)) / total**2
    ratio = within / (total - within) if within < total else None
    return Homophily(within, total - within, ratio, chance / (1 - chance) if chance < 1 else None)
