import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.metrics import ndcg_score

from stancegraph import InputError
from stancegraph.gnn import trainer
from stancegraph.gnn.devices import choose_device
from stancegraph.gnn.ranking import hold_out, rank
from stancegraph.gnn.settings import TrainingSettings
from stancegraph.gnn.trainer import train

CPU = torch.device("cpu")
DEFAULTS = TrainingSettings()


def planted(seed=0, users=400, hashtags=300, groups=10):
    """Each group of users keeps mostly to its own hashtags."""
    alike = (np.arange(users) % groups)[:, None] == np.arange(hashtags) % groups
    used = np.random.default_rng(seed).random(alike.shape) < np.where(alike, 0.15, 0.004)
    return csr_array(used.astype(np.float32))


def ranking_on_unseen_edges(settings, device=CPU):
    known, unseen = hold_out(planted(), np.random.default_rng(1))
    trained = train(known, settings, 0, device)
    return rank(torch.tensor(trained.users), torch.tensor(trained.hashtags), known, unseen)


def test_layers_beat_no_layers_and_chance():
    with_layers = ranking_on_unseen_edges(DEFAULTS, choose_device("auto"))
    without = ranking_on_unseen_edges(TrainingSettings(layer_count=0))
    assert with_layers.recall > 0.4  # Chance is 20 of 300.
    assert with_layers.ndcg > without.ndcg


def test_the_seed_decides_the_result():
    first, again, other = (train(planted(), DEFAULTS, seed, CPU) for seed in (1, 1, 2))
    assert np.array_equal(first.users, again.users)
    assert np.array_equal(first.hashtags, again.hashtags)
    assert not np.allclose(first.users, other.users)


def test_the_last_steps_see_every_edge(monkeypatch):
    edges_seen, step = [], trainer._Fit.step

    def watched(fit, learning_rate):
        edges_seen.append(len(fit.bpr.edges.rows))
        step(fit, learning_rate)

    monkeypatch.setattr(trainer._Fit, "step", watched)
    counts = planted()
    trained = train(counts, DEFAULTS, 0, CPU)
    assert edges_seen[0] < counts.nnz
    assert edges_seen[-trained.final_steps :] == [counts.nnz] * trained.final_steps


@pytest.mark.parametrize(("rising_checks", "steps"), [(1, 10), (4, 40), (12, 120)])
def test_validation_decides_how_long_it_trains(monkeypatch, rising_checks, steps):
    scores = iter([0.1 * 1.1**check for check in range(rising_checks)] + [0.01] * 100)
    monkeypatch.setattr(trainer, "rank", lambda *_: trainer.Ranking(0, next(scores), 1))
    assert train(planted(users=40, hashtags=40, groups=2), DEFAULTS, 0, CPU).search_steps == steps


def test_a_user_who_used_every_hashtag():
    trained = train(csr_array([[1, 1], [1, 0], [0, 1]]), DEFAULTS, 0, CPU)
    affinities = trained.users @ trained.hashtags.T
    assert affinities[1, 0] > affinities[1, 1]
    assert affinities[2, 1] > affinities[2, 0]


def test_too_few_edges_to_validate_on():
    trained = train(csr_array(np.eye(2)), DEFAULTS, 0, CPU)
    assert trained.validation is None
    assert (trained.users @ trained.hashtags.T).argmax(axis=1).tolist() == [0, 1]


def test_everybody_uses_the_one_hashtag():
    with pytest.raises(InputError, match="nothing to contrast"):
        train(csr_array(np.ones((3, 1))), DEFAULTS, 0, CPU)


def test_an_absent_device_is_named():
    with pytest.raises(InputError, match="no device 'cuda:99'"):
        choose_device("cuda:99")


@given(seed=st.integers(0, 10**6))
def test_holding_out_splits_the_edges_and_strands_nobody(seed):
    counts = planted(seed, users=30, hashtags=40, groups=2)
    kept, held = hold_out(counts, np.random.default_rng(seed))
    assert held.nnz > 0
    assert kept.nnz + held.nnz == counts.nnz
    assert (kept + held != counts).nnz == 0
    for axis in (0, 1):
        assert np.array_equal(kept.sum(axis) > 0, counts.sum(axis) > 0)


@given(seed=st.integers(0, 10**6))
def test_ndcg_equals_scikit_learns(seed):
    random = np.random.default_rng(seed)
    known, held = hold_out(planted(seed, users=30, hashtags=60, groups=2), random)
    users, hashtags = random.normal(size=(30, 4)), random.normal(size=(60, 4))
    scores = users @ hashtags.T - 1000 * known.toarray()
    ranked = held.sum(axis=1) > 0
    ours = rank(torch.tensor(users), torch.tensor(hashtags), known, held)
    assert ours.ndcg == pytest.approx(ndcg_score(held.toarray()[ranked], scores[ranked], k=20))
    assert ours.users == ranked.sum()


def test_ranking_fewer_than_twenty_hashtags_by_hand():
    known, held = csr_array([[1, 0, 0], [1, 0, 0]]), csr_array([[0, 0, 1], [0, 0, 0]])
    ranking = rank(torch.ones(2, 1), torch.tensor([[3.0], [2.0], [1.0]]), known, held)
    assert (ranking.recall, ranking.users) == (1, 1)
    assert ranking.ndcg == pytest.approx(1 / np.log2(3))


def test_a_large_graph_finishes_in_fewer_steps():
    counts = planted()
    settings = TrainingSettings(min_final_steps=1, most_final_edges=3 * counts.nnz)
    assert train(counts, settings, 0, CPU).final_steps == 3
