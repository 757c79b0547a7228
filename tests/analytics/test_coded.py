import numpy as np
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import cohen_kappa_score

from stancegraph.analytics import coded, measures

POPULATION = 5000


def simulate(size, shares, skill, bias, untold):
    """Coverage and mean width over many samples. The last side is the hardest to tell."""
    random, count = np.random.default_rng(0), len(shares)
    truth = np.eye(count)[random.choice(count, POPULATION, p=shares)]
    odds = np.exp(skill * truth + random.normal(size=truth.shape) + bias * np.eye(count)[0])
    predicted = odds / odds.sum(axis=1, keepdims=True)
    codes = truth * (random.random(POPULATION) > untold * (0.5 + truth[:, -1]))[:, None]
    wanted, hits, widths = codes.sum(axis=0) / codes.sum(), [], []
    for _ in range(1000):
        rows = random.choice(POPULATION, size, replace=False)
        found = coded.corrected(codes[rows], predicted[rows], predicted.mean(axis=0), POPULATION)
        assert sum(one.value for one in found) == pytest.approx(1)
        hits.append([one.low <= true <= one.high for one, true in zip(found, wanted, strict=True)])
        widths.append(found[0].high - found[0].low)
    return np.mean(hits, axis=0).min(), np.mean(widths)


@pytest.mark.parametrize("size", [30, 200])
@pytest.mark.parametrize(
    ("shares", "skill", "bias", "untold"),
    [
        ((0.3, 0.7), 3, 0, 0),
        ((0.3, 0.7), 3, 2.5, 0),
        ((0.3, 0.7), 0, 1, 0),
        ((0.3, 0.7), -3, 0, 0),
        ((0.05, 0.95), 6, 0, 0),
        ((0.2, 0.3, 0.5), 3, 1, 0.3),
    ],
    ids=["good", "biased", "useless", "reversed", "lopsided", "cannot tell"],
)
def test_corrected_intervals_cover_whatever_the_predictions(size, shares, skill, bias, untold):
    coverage, _ = simulate(size, shares, skill, bias, untold)
    assert coverage > 0.93


def test_good_predictions_narrow_the_interval_and_bad_ones_cost_nothing():
    good, useless, reversed_ = (simulate(200, (0.3, 0.7), skill, 0, 0)[1] for skill in (3, 0, -3))
    by_sample_alone = 2 * 1.96 * np.sqrt(0.3 * 0.7 / 200)
    assert good < 0.55 * by_sample_alone
    assert max(useless, reversed_) < 1.05 * by_sample_alone


def test_a_hand_worked_correction():
    # The predictions are right but halved, so they count in full: 0.5 - (0.25 - 0.35).
    codes = np.eye(2)[[0, 0, 1, 1]]
    predicted = np.array([[0.5, 0.5], [0.5, 0.5], [0, 1], [0, 1]])
    found = coded.corrected(codes, predicted, np.array([0.35, 0.65]), 1000)
    assert [one.value for one in found] == pytest.approx([0.6, 0.4])


def test_kappa_is_scikit_learns():
    random = np.random.default_rng(0)
    first = random.integers(3, size=80)
    second = np.where(random.random(80) < 0.7, first, random.integers(3, size=80))
    found = coded.kappa(first, second)
    assert found.value == pytest.approx(cohen_kappa_score(first, second))
    assert found.low < found.value < found.high
    assert coded.kappa(np.ones(5, int), np.ones(5, int)) is None


def test_calibration_error_agrees_with_scikit_learns_curve():
    random = np.random.default_rng(0)
    top = random.uniform(0.5, 1, 500)
    right = random.random(500) < top**2
    hits, claims = calibration_curve(right, top, n_bins=10)
    expected = np.average(np.abs(hits - claims), weights=np.histogram(top, 5, (0.5, 1))[0])
    found = measures.calibration_error(np.column_stack([top, 1 - top]), np.eye(2)[1 - right], 0)
    assert found.value == pytest.approx(expected)
