import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.sparse import csr_array
from sklearn.metrics import f1_score

from stancegraph.analytics import evaluation, holdout, measures
from stancegraph.analytics.seeds import SeedColumns
from stancegraph.core.seeds import Topic
from stancegraph.core.usage import Usage

TOPIC = Topic("t", {"a": ["a1", "a2"], "b": ["b1"]}, ["both"])
SEEDS = SeedColumns(TOPIC, [np.array([0, 1]), np.array([2])], np.array([3]), [])


def test_a_tenth_of_each_level_is_silenced_and_folds_take_different_users():
    counts = np.zeros((330, 5))
    counts[np.arange(300), np.arange(300) % 2 * 2] = 1 + np.arange(300)
    counts[300:310, 3] = 1  # On the topic, but with no side.
    counts[310:320, 0] = 5  # No authors.
    is_author = (np.arange(330) < 310) | (np.arange(330) >= 320)
    folds = [holdout.silenced(csr_array(counts), is_author, SEEDS, fold, 1) for fold in range(5)]
    everyone = evaluation.pooled(folds)
    assert [len(fold.rows) for fold in folds] == [30] * 5
    assert len(set(everyone.rows)) == 150
    assert everyone.groups.tolist() == [holdout.LEVELS[row // 100] for row in everyone.rows]
    assert everyone.truth.tolist() == [[0, 1] if row % 2 else [0.5, 0] for row in everyone.rows]


@given(seed=st.integers(0, 10**6))
def test_the_folds_share_no_edge_and_leave_every_user_one(seed):
    random = np.random.default_rng(seed)
    whole = csr_array(random.integers(1, 4, (30, 12)) * (random.random((30, 12)) < 0.25), dtype="f")
    remaining = csr_array(whole.toarray() * (random.random((30, 12)) < 0.8))
    folds = [holdout.held_edges(whole, remaining, fold, seed).toarray() > 0 for fold in range(5)]
    used = remaining.toarray() > 0
    assert (sum(folds) <= used).all()
    assert sum(folds).sum() >= used.sum() - 30
    for held in folds:
        assert ((used & ~held).any(axis=1) == used.any(axis=1)).all()


def test_measures_by_hand_with_a_tie():
    predicted, truth = np.array([[1, 0], [0, 1], [0, 0], [0, 1.0]]), np.eye(2)[[0, 0, 0, 1]]
    assert measures.accuracy(predicted, truth).value == 2.5 / 4
    assert measures.majority_rate(truth).value == 3 / 4
    assert measures.rmse(predicted, truth).value == pytest.approx((3 / 8) ** 0.5)


def test_intervals_and_f1_equal_scipys_and_scikit_learns():
    for hits, users in ((0, 7), (13, 40), (9, 9)):
        wilson = stats.binomtest(hits, users).proportion_ci(method="wilson")
        assert measures.proportion(hits, users)[1:3] == pytest.approx(tuple(wilson))
    random = np.random.default_rng(0)
    values = random.random(30)
    assert measures.mean(values)[1:3] == pytest.approx(
        stats.ttest_1samp(values, 0).confidence_interval()
    )
    assert measures.mean(np.array([0, 0, 1]), np.array([7, 7, 9]))[::3] == (0.5, 2)
    true, guessed = random.integers(3, size=(2, 200))
    f1 = measures.macro_f1(np.eye(4)[guessed], np.eye(4)[true], 0)
    assert f1.value == pytest.approx(f1_score(true, guessed, average="macro"))
    assert f1.value - 0.1 < f1.low < f1.value < f1.high < f1.value + 0.1


def test_effort_takes_the_most_used_seeds_first():
    usage = Usage(None, None, csr_array([[1, 2, 1, 1]]))
    scores = {
        count: evaluation.by_fewer_seeds(np.array([[9.0, 4, 5, 0]]), SEEDS, fewer).argmax()
        for count, fewer in evaluation.efforts(SEEDS, usage).items()
    }
    assert scores == {1: 1, 2: 0}
