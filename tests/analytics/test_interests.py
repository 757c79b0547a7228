import numpy as np
import pytest
from scipy import stats
from scipy.sparse import csr_array, vstack
from sklearn.linear_model import LinearRegression, RidgeCV
from sklearn.model_selection import KFold, cross_val_predict

from stancegraph.analytics import hashtag_tree, regression
from stancegraph.analytics.hashtag_tree import Links

RANDOM = np.random.default_rng(0)
USED = csr_array(np.array([[1, 1, 0], [1, 1, 1], [1, 0, 0], [1, 0, 1], [0, 0, 0]], np.float32))
TREE = Links(np.array([0, 0]), np.array([1, 2]), np.array([2, 2]))


def vectors(kind):
    return vstack(
        list(hashtag_tree.vectors(USED, hashtag_tree.relatedness(TREE, USED), kind))
    ).toarray()


def test_trendy_hashtags_are_used_at_least_as_often_as_the_mean():
    uses = np.array([1.0, 9, 0, 4, 2])
    assert hashtag_tree.trendy(uses, None).tolist() == [1, 3]
    assert hashtag_tree.trendy(uses, 9).tolist() == [1, 3, 4, 0]


def test_the_papers_vectors_by_hand():
    # a_0 = (1, 2/4, 2/4) and a_1 = (2/2, 1, 0).
    assert vectors("semantic")[0] == pytest.approx(np.array([2, 1.5, 0.5]) / 6.5**0.5)
    assert vectors("baseline")[1] == pytest.approx([1 / 3] * 3)
    assert vectors("unit")[0] == pytest.approx([0.5**0.5, 0.5**0.5, 0])
    assert not vectors("semantic")[4].any()


def test_the_correlation_is_pearsons_discounted():
    used = (RANDOM.random((200, 5)) < [0.9, 0.5, 0.4, 0.2, 0.1]).astype(float)
    used = used[used.any(axis=1)]
    first, second = np.triu_indices(5, 1)
    links = Links(first, second, (used.T @ used)[first, second])
    assert hashtag_tree.weights(links, csr_array(used), "correlation") == pytest.approx(
        np.corrcoef(used.T)[first, second] * (links.users - 1) / (links.users + 4)
    )


def test_the_regressions_agree_with_scikit_learn():
    shares = RANDOM.dirichlet(np.full(12, 0.3), 400)
    noisy = shares + RANDOM.normal(0, 0.1, shares.shape)
    target = shares @ RANDOM.normal(size=(12, 1)) + RANDOM.normal(0, 0.3, (400, 1))
    features = {"baseline": noisy, "semantic": shares, "unit": noisy}
    fits = {kind: regression.fit(csr_array(rows), target, 0) for kind, rows in features.items()}
    (found,) = regression.compare(["t"], target, fits, 0)
    r2 = [LinearRegression().fit(rows, target).score(rows, target) for rows in (noisy, shares)]
    assert [found.baseline_r2, found.semantic_r2] == pytest.approx(r2)
    # Shares sum to 1, which takes one degree of freedom less.
    assert found.p_value == pytest.approx(
        stats.f.sf((1 - r2[0]) / 387 / ((1 - r2[1]) / 388), 387, 388)
    )
    ridge = cross_val_predict(
        RidgeCV(np.logspace(-3, 3, 13)),
        shares,
        target.ravel(),
        cv=KFold(5, shuffle=True, random_state=0),
    )
    assert found.validated_semantic_r2 == pytest.approx(
        1 - np.mean((ridge - target.ravel()) ** 2) / target.var(), abs=0.02
    )
    assert 0 < found.gain_interval[0] < found.gain < found.gain_interval[1]


@pytest.mark.parametrize("users", [60, 110])
def test_noise_fits_in_sample_but_not_on_unseen_users(users):
    features, target = csr_array(RANDOM.random((users, 100))), RANDOM.normal(size=(users, 1))
    fits = dict.fromkeys(["baseline", "semantic", "unit"], regression.fit(features, target, 0))
    (found,) = regression.compare(["t"], target, fits, 0)
    assert found.baseline_r2 is None if users < 100 else found.baseline_r2 > 0.7
    assert -0.3 < found.validated_baseline_r2 < 0.05
