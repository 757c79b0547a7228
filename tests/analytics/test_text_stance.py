import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import contingency

from stancegraph.analytics import cross_topic, text_stance

RANDOM = np.random.default_rng(0)


def ideal_logits(classes, count, gap):
    """What a classifier trained on equally common classes would say."""
    return gap * (gap * np.eye(count)[classes] + RANDOM.normal(size=(len(classes), count)))


def test_the_correction_restores_the_classes_frequencies():
    labels = RANDOM.choice(3, 20_000, p=[0.05, 0.25, 0.7])
    logits = 3 * ideal_logits(labels, 3, 1)
    found = text_stance.correction(np.bincount(labels), logits, labels, has_no_opinion=False)
    assert (logits.argmax(axis=1) == 0).mean() > 0.15
    assert found.temperature == pytest.approx(3, rel=0.05)
    assert found.probabilities(logits).mean(axis=0) == pytest.approx([0.05, 0.25, 0.7], abs=0.01)


def test_opinions_without_a_seed_are_still_opinions():
    """A third of the opinions carry a seed, and a perfect classifier sees only those as such."""
    truth = RANDOM.choice(3, 9000, p=[0.2, 0.4, 0.4])
    weak = np.where(RANDOM.random(9000) < 1 / 3, truth, 2)
    counts = np.bincount(weak)
    logits = np.log(
        np.array([[1 / 3, 1e-6, 2 / 3], [1e-6, 1 / 3, 2 / 3], [1e-6, 1e-6, 1]]) / counts
    )[truth]
    found = text_stance.correction(counts, logits, weak, has_no_opinion=True)
    assert found.tagged == pytest.approx(1 / 3, abs=0.03)
    assert (text_stance.likeliest(found.of_opinions(logits)) == truth).all()
    assert np.allclose(found.of_opinions(logits, weak).sum(axis=1), 1)


def test_a_hand_worked_roll_up():
    posts = np.array(
        [
            [0.9, 0.1, 0],
            [0.5, 0.5, 0],
            [0.5, 0.5, 0],
            [0.5, 0.5, 0],
            [0.5, 0.5, 0],
            [0.08, 0.02, 0.9],
            [0.8, 0.2, 0],
        ]
    )
    found, sides = text_stance.roll_up(posts, np.array([0, 1, 1, 1, 1, 2, 3]), 5, [0.4, 0.1, 0.5])
    # Each even post is four times likelier from the minority, and four of them count as two.
    assert found[:, 1] == pytest.approx([0.1, 0.8, 0.2, 0.2, 0.2], abs=1e-6)
    assert sides[[0, 2, 4]].tolist() == [0, -1, -1]


def test_homophily_and_its_chance_level():
    found = text_stance.homophily(np.array([[70, 10], [10, 10]]))
    assert (found.within, found.between, found.ratio) == (80, 20, 4)
    assert found.by_chance == pytest.approx(0.68 / 0.32)
    assert text_stance.homophily(np.zeros((2, 2), int)) is None


def test_association_is_scipys():
    first = RANDOM.integers(-1, 2, 300)
    second = np.where(RANDOM.random(300) < 0.5, first, RANDOM.integers(3, size=300))
    found = cross_topic.association(("a", "b"), ["xy", "pqr"], [first, second])
    table = contingency.crosstab(first[first >= 0], second[first >= 0]).count
    assert [list(row.values()) for row in found.users.values()] == table.tolist()
    assert found.cramers_v == pytest.approx(contingency.association(table))


def test_the_ablation_credits_the_features_that_predict():
    truth = RANDOM.integers(2, size=400)
    linked = csr_array(np.eye(2)[truth ^ (RANDOM.random(400) < 0.1)])
    noise = csr_array(RANDOM.random((400, 30)))
    scores = cross_topic.ablation(
        "t", truth, {"other": linked}, {"content": noise, "profile": noise[:, :0]}, 0
    )
    found = {score.model: score.value for score in scores if score.measure == "accuracy"}
    assert list(found) == ["Majority side", "stance", "content", "stance + content"]
    assert min(found["stance"], found["stance + content"]) > 0.8
    assert found["content"] < 0.6
