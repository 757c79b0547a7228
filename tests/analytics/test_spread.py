"""The default method on generated accounts: where it must answer, and where it must not."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from crowds import crowd
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.sparse import csr_array

from stancegraph.analytics import divides, measures, seed_quality
from stancegraph.analytics.shares import shares
from stancegraph.analytics.spread import balance, calibration, network, rounds, stand_ins
from stancegraph.core.stances import Stances


def judged(people, found=None):
    """Of the silent accounts."""
    found, silent = found or people.spread(), people.silent
    probabilities, sides = found.probabilities[silent], people.sides[silent]
    truth, stances = np.eye(probabilities.shape[1])[sides], found.stances()[silent]
    decided = stances != "undecided"
    return {
        "accuracy": (probabilities.argmax(axis=1) == sides).mean(),
        "share": np.abs((probabilities - truth).mean(axis=0)).max(),
        "calibration": measures.calibration_error(probabilities, truth, 0).value,
        "decided": decided.mean(),
        "wrong": (decided & (stances != sides.astype(str))).mean(),
        "top": probabilities.max(axis=1).mean(),
    }


@pytest.mark.parametrize("sides", [2, 5])
def test_it_is_accurate_and_calibrated(sides):
    found = judged(crowd(shares=(1 / sides,) * sides, active=150 * sides, signal=0.25))
    assert found["accuracy"] > 0.85
    assert found["calibration"] < 0.04
    assert found["share"] < 0.04
    assert found["decided"] > 0.6


def test_a_hundred_accounts_will_do():
    found = judged(crowd(users=100, active=30, posts=12, signal=0.25))
    assert found["accuracy"] > 0.9
    assert found["wrong"] < 0.05


def test_the_silent_need_not_divide_as_the_seed_users_do():
    found = judged(crowd(shares=(0.75, 0.25), active_shares=(0.25, 0.75), signal=0.25))
    assert found["share"] < 0.05


def test_style_is_not_taken_for_stance():
    """One side's seed users retweet, and most accounts have a post or two."""
    setting = {"active": 160, "posts": 1.3, "shares": (0.2, 0.8), "active_shares": (0.3, 0.7)}
    found = [judged(crowd(**setting, retweeting=(0.9, 0.2), seed=seed)) for seed in range(8)]
    assert min(one["accuracy"] for one in found) > 0.7
    assert max(one["wrong"] for one in found) < 0.08
    assert np.median([one["share"] for one in found]) < 0.15


@pytest.mark.parametrize("seed", range(4))
def test_style_alone_separates_nothing(seed):
    people = crowd(active=160, posts=1.3, signal=0, retweeting=(0.9, 0.2), seed=seed)
    assert judged(people)["decided"] == 0


@pytest.mark.parametrize("offset", [-0.5, 0.5])
def test_a_bias_in_weak_scores_is_not_amplified(offset):
    """Scores of two sides that overlap much, all shifted by half their spread."""
    random = np.random.default_rng(0)
    fair = 0.7 * (random.normal(size=20_000) + 0.35 * random.choice([-1, 1], 20_000))
    logits = np.column_stack([fair + 0.7 * offset, np.zeros_like(fair)])
    even, chances = np.full(2, 0.5), 1 / (1 + np.exp(-fair))
    resolution = 1 - 4 * (chances * (1 - chances)).mean()
    fitted = calibration.Calibration(*[None] * 4, even, resolution, 0)

    def error(shares):
        return abs((1 / (1 + np.exp(-logits[:, 0]) * shares[1] / shares[0])).mean() - 0.5)

    plain = even
    for _ in range(500):
        first = (1 / (1 + np.exp(-logits[:, 0]) * plain[1] / plain[0])).mean()
        plain = np.array([first, 1 - first])
    held = balance.estimate(logits, fitted, even, on_topic=0, off_topic=160).shares
    assert error(plain) > 5 * error(even)
    assert error(held) < 2 * error(even)


@pytest.mark.parametrize(("users", "active"), [(100, 12), (300, 60), (3000, 1000)])
def test_noise_gives_no_confidence(users, active):
    found = [judged(crowd(users, active, signal=0, seed=seed)) for seed in range(20)]
    assert np.mean([one["top"] for one in found]) < 0.53
    assert np.mean([one["decided"] for one in found]) < 0.01


def test_seeds_that_separate_nothing_say_so():
    people = crowd(signal=0, party=0.5)
    found = people.spread()
    assert "separate nothing" in found.why_unanswered()
    assert set(found.stances()[people.silent]) == {"undecided"}
    assert not found.evidence[people.silent].any()
    assert (found.stances() == people.sides.astype(str))[~people.silent].mean() > 0.9


def test_a_topic_across_the_main_divide_is_followed():
    people = crowd(signal=0.12, party=0.45, posts=6)
    found = people.spread()
    likeliest = found.probabilities.argmax(axis=1)[people.silent]
    assert judged(people, found)["accuracy"] > 0.8
    assert abs((likeliest == people.parties[people.silent]).mean() - 0.5) < 0.08


@pytest.mark.parametrize("seed", range(3))
def test_a_topic_that_half_follows_party_is_not_decided_by_party(seed):
    found = judged(crowd(active=800, signal=0, party=0.5, agreement=0.7, posts=20, seed=seed))
    assert found["decided"] < 0.03
    assert found["calibration"] < 0.05


def test_two_sides_that_look_alike_are_not_told_apart():
    people = crowd(shares=(0.5, 0.25, 0.25), active=600, signal=0.25, posts=10, twins=True)
    stances = people.spread().stances()
    assert (stances[people.silent & (people.sides == 0)] == "0").mean() > 0.85
    assert (stances[people.silent & (people.sides > 0)] == "undecided").mean() > 0.9


def test_hijacked_and_contradictory_seeds_are_found_and_do_little_harm():
    people = crowd(active=1500, signal=0.25, noise=(0.01, 0.01, 0.45))
    seeds = people.seeds(
        {"0": ["seed0_0", "seed0_2", "seed1_1"], "1": ["seed1_0", "seed1_2", "nobody"]}
    )
    found = people.spread(seeds)
    verdicts = seed_quality.judge(people.usage, seeds, found.probabilities, found.separates)
    assert [seed.verdict for seed in verdicts] == [
        "fine",
        "hijacked",
        "contradictory",
        "fine",
        "hijacked",
        "unused",
    ]
    assert judged(people, found)["accuracy"] > 0.85


def test_the_main_divide_needs_no_seeds():
    people = crowd(signal=0.05, party=0.4)
    first = [one for one in divides.find(people.usage, people.traces, 5) if one.divide == 1]
    pools = {(one.camp, int(one.hashtag.removeprefix("tag")) // 60) for one in first}
    assert len(first) == 10
    assert pools in ({("a", 1), ("b", 2)}, {("a", 2), ("b", 1)})


def test_known_accounts_serve_as_seeds_and_keep_their_side():
    people = crowd(active=0, posts=8, signal=0.25)
    keys = people.usage.users["key"]
    known = {str(side): keys.filter(people.sides == side).head(15).to_list() for side in range(2)}
    found = people.spread(people.seeds({"0": [], "1": []}, known))
    assert judged(people, found)["accuracy"] > 0.9
    assert found.probabilities[keys.is_in(known["1"]).to_numpy()].tolist() == [[0, 1]] * 15


def test_intervals_cover_the_true_share():
    hits = []
    for seed in range(20):
        people = crowd(
            600, 100, shares=(0.35, 0.65), active_shares=(0.6, 0.4), signal=0.2, seed=seed
        )
        found = people.spread()
        stances = Stances(
            people.seeds().topic,
            found.stances(),
            found.probabilities,
            found.probabilities,
            people.silent,
            found.evidence,
        )
        low, high = shares(stances, found.errors(), found.separates)[2].intervals["0"]
        hits.append(low <= (people.sides[people.silent] == 0).mean() <= high)
        assert high - low < 0.4
    assert np.mean(hits) >= 0.9


def test_a_seed_that_changes_the_answer_widens_the_interval():
    people = crowd(active=900, shares=(0.3, 0.3, 0.4), signal=0.25)
    good = {"0": ["seed0_0", "seed0_1"], "1": ["seed1_0", "seed2_0", "seed1_1", "seed2_1"]}
    bad = {"0": ["seed0_0", "seed0_1", "seed2_0"], "1": ["seed1_0", "seed1_1"]}

    def from_seeds(sides):
        errors = people.spread(people.seeds(sides)).errors()[1:, people.silent]
        return np.linalg.norm(errors.mean(axis=1))

    assert from_seeds(bad) > 2 * from_seeds(good)


@given(st.integers(0, 10**6), st.integers(2, 4), st.integers(12, 80), st.sampled_from([0.3, 4]))
def test_any_small_crowd_gets_probabilities_that_its_reasons_add_up_to(seed, sides, users, posts):
    people = crowd(users, users // 2, (1 / sides,) * sides, posts=posts, signal=0.4, seed=seed)
    seeds = people.seeds({str(k): [f"seed{k}_{n}" for n in range(3)] for k in range(sides)})
    found = people.spread(seeds)
    assert np.allclose(found.probabilities.sum(axis=1), 1)
    assert np.isfinite(found.errors()).all()
    reasons = found.reasons()
    summed = np.bincount(reasons["user"], reasons["log_odds"], users)
    second, first = np.log(np.sort(found.probabilities, axis=1)[:, -2:] + 1e-12).T
    assert np.allclose(summed, first - second, atol=1e-3)


def test_reasons_name_what_moved_the_score():
    people = crowd(signal=0.25)
    found = people.spread()
    strongest = found.reasons().filter(kind="hashtags").drop_nulls().sort("log_odds").tail(200)
    pools = strongest["name"].str.strip_prefix("tag").cast(pl.Int64).to_numpy() // 60
    assert (pools == 3 + found.probabilities.argmax(axis=1)[strongest["user"]]).all()


def test_a_useless_channel_gets_little_trust():
    people, other = crowd(signal=0.25), crowd(signal=0.25)
    mentions = other.traces.of_posts["mentions"]
    shuffled = mentions.uses[np.random.default_rng(0).permutation(mentions.uses.shape[0])]
    people.traces.of_posts["mentions"] = replace(mentions, uses=shuffled)
    assert other.spread().channels()["mentions"] > 0.15
    assert people.spread().channels().get("mentions", 0) < 0.05


def test_the_same_seed_gives_the_same_answer():
    people = crowd(500, 100)
    assert np.array_equal(people.spread().probabilities, people.spread().probabilities)


def test_stand_ins_keep_few_of_their_own_posts_and_none_on_the_topic():
    people = crowd(posts=6)
    on_topic = people.traces.having(people.seeds().listed())
    drawn = stand_ins.draw(
        people.traces, on_topic, ~people.silent, people.silent, np.random.default_rng(0)
    )
    rows, posts = drawn.posts.nonzero()
    assert drawn.posts.max() == 1
    assert (people.traces.writers[posts] == drawn.users[rows]).all()
    assert not on_topic[posts[drawn.is_off_topic[rows]]].any()
    assert drawn.posts.sum(axis=1).mean() < np.bincount(people.traces.writers)[people.silent].mean()
    assert np.bincount(drawn.users, drawn.weights).max() == pytest.approx(1)


def test_a_score_is_what_the_other_users_of_her_features_say():
    random = np.random.default_rng(0)
    counts = random.integers(3, size=(7, 5)).astype(np.float32)
    nobody = stand_ins.StandIns(np.zeros(0, int), *[None] * 4)
    layer = network._layer(
        "words", pl.Series(range(5)), csr_array(counts), csr_array(counts[:0]), nobody
    )
    own = random.normal(size=(7, 1, 2)).astype(np.float32)
    found = rounds.Leanings(own, (layer.voices.T @ own[:, 0])[:, None]).heard(
        layer.of_users, slice(None)
    )

    damped = np.where(counts > 0, 1 + np.log(counts.clip(1)), 0)
    voices = damped / damped.sum(axis=1, keepdims=True) ** network.TELLING_POWER
    voices /= voices[voices > 0].mean()
    for user in range(7):
        others = np.delete(voices, user, axis=0)
        leanings = others.T @ np.delete(own[:, 0], user, axis=0)
        leanings /= others.sum(axis=0)[:, None] + network.UNSEEN_USERS
        expected = damped[user] @ leanings / damped[user].sum() ** network.HEARING_POWER
        assert np.allclose(found[user, 0], expected, atol=1e-5)


def test_the_calibration_has_the_gradient_of_its_loss():
    random = np.random.default_rng(0)
    votes, sides = random.dirichlet(np.ones(5), 40), np.array([0, 0, 1, 2, 2])
    scores, styles = random.normal(size=(40, 3, 4)), random.random((40, 2))
    model = calibration._Model(calibration.Tests(scores, styles, votes, random.random(40), sides))
    point = model.start() + random.normal(0, 0.3, len(model.start()))
    numerical = approx_fprime(point, lambda flat: model.loss(flat)[0], 1e-6)
    assert np.allclose(model.loss(point)[1], numerical, atol=1e-3)
