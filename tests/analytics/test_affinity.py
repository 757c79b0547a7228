import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from stancegraph import InputError
from stancegraph.analytics.affinity import classify
from stancegraph.analytics.seeds import locate
from stancegraph.analytics.shares import shares
from stancegraph.core.seeds import Topic
from stancegraph.core.usage import Usage


def usage_of(counts, names):
    return Usage(pl.DataFrame(), pl.Series(names), csr_array(np.array(counts, dtype=np.float32)))


def stances_of(affinities, counts, names, sides, unsided=()):
    """With unit vectors for the hashtags, a user's embedding is her affinities."""
    usage = usage_of(counts, names)
    seeds = locate(Topic("main", sides, list(unsided)), usage)
    return classify(usage.counts, np.array(affinities), np.eye(len(names)), seeds)


@pytest.fixture
def worked():
    return stances_of(
        affinities=[
            [5, 3, 1, 2, 9, 9],
            [0, 1, 4, 2, 9, 9],
            [1, 0, 0.5, 1, 9, 9],
            [5] + [0] * 5,
            [0] * 6,
        ],
        counts=[[2, 1, 1, 0, 1, 0], [0, 0, 0, 0, 3, 0], [0, 0, 0, 1, 1, 0], [0] * 5 + [4], [0] * 6],
        names=["yes1", "yes2", "no1", "vote", "football", "private"],
        sides={"no": ["no1"], "yes": ["yes1", "yes2"]},
        unsided=["vote"],
    )


def test_equation_8_by_hand(worked):
    assert worked.affinities[:3].tolist() == [[0, 0.75], [1, 0.125], [0.5, 0.5]]
    assert worked.probabilities[1] == pytest.approx([8 / 9, 1 / 9])
    assert worked.stance[:3].tolist() == ["yes", "no", "undecided"]


def test_a_hashtag_without_a_side_ends_silence(worked):
    assert worked.silent.tolist() == [False, True, False, True, True]


def test_no_path_to_a_seed_is_no_evidence(worked):
    assert worked.evidence.tolist() == [5, 3, 2, 0, 0]
    assert worked.stance[3:].tolist() == ["undecided", "undecided"]
    assert worked.probabilities[3:].tolist() == [[0.5, 0.5], [0.5, 0.5]]


def test_shares_leave_out_those_without_evidence(worked):
    everyone, active, silent = shares(worked, None, separates=True)
    assert everyone.shares["no"] == pytest.approx((0 + 8 / 9 + 0.5) / 3)
    assert (everyone.with_evidence, everyone.undecided, everyone.no_evidence) == (3, 1, 2)
    assert (active.shares, active.leaning) == ({"no": 0.25, "yes": 0.75}, {"no": 0, "yes": 1})
    assert (silent.with_evidence, silent.no_evidence) == (1, 2)


@given(seed=st.integers(0, 10**6), sizes=st.lists(st.integers(1, 4), min_size=2, max_size=5))
def test_any_number_of_sides_follows_the_formula(seed, sizes):
    sides = {f"s{side}": [f"h{side}{n}" for n in range(size)] for side, size in enumerate(sizes)}
    names = [name for listed in sides.values() for name in listed]
    affinities = np.random.default_rng(seed).normal(size=(6, len(names)))
    stances = stances_of(affinities, np.ones_like(affinities), names, sides)
    for user, row in enumerate(affinities):
        scaled = {
            name: (y - min(row)) / (max(row) - min(row)) for name, y in zip(names, row, strict=True)
        }
        means = {side: np.mean([scaled[name] for name in sides[side]]) for side in sides}
        assert stances.affinities[user] == pytest.approx(list(means.values()))
        assert stances.stance[user] == max(means, key=means.get)
        assert stances.probabilities[user].sum() == pytest.approx(1)


def test_a_misspelt_seed_gets_near_matches():
    usage = usage_of([[1, 1, 1], [1, 0, 0]], ["yestotram", "notram", "football"])
    found = locate(Topic("tram", {"no": ["notram"], "yes": ["yestotarm", "yestotram"]}, []), usage)
    assert found.warnings == [
        "Nobody used #yestotarm, a seed of topic 'tram'. Did you mean #yestotram (2 accounts)?"
    ]
    with pytest.raises(InputError, match=r"(?s)Side 'no' has no seed.*#notram \(1 account\)"):
        locate(Topic("tram", {"no": ["notrma"], "yes": ["yestotram"]}, []), usage)
