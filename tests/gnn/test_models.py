"""The contract of every model, and the baselines' own maths."""

import numpy as np
import pytest
import torch
from scipy.sparse import csr_array
from sklearn.metrics import average_precision_score
from test_trainer import CPU, planted
from test_wlgcn import DEVICES, random_counts

from stancegraph.gnn import models
from stancegraph.gnn.baselines import csmf, label_propagation
from stancegraph.gnn.baselines.graph_filter import GraphFilter
from stancegraph.gnn.baselines.ngcf import NGCF
from stancegraph.gnn.inputs import SideInputs
from stancegraph.gnn.ranking import rank_each
from stancegraph.gnn.settings import TrainingSettings
from stancegraph.gnn.wlgcn import normalised_adjacency

GRID = models.full_grid(TrainingSettings(embedding_size=16, patience=2))


def test_the_grid_has_each_row_once():
    assert len({model.name for model in GRID}) == len(GRID) == 22


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("model", GRID, ids=lambda model: model.name)
def test_every_model_but_the_null_finds_planted_camps(model, device):
    counts = planted(users=120, hashtags=80, groups=2).tolil()
    counts[119] = 0
    counts[:60, :2] = 0
    counts[60:118, :2] = np.eye(2)[np.arange(58) % 2]
    camps, wanted = np.arange(120) % 2, model.settings
    friends = csr_array((camps[:, None] == camps) & (np.arange(120) % 7 == 0), dtype=np.float32)
    side = SideInputs(
        np.eye(16, dtype=np.float32)[camps[:80]] if wanted.text else None,
        friends if wanted.social else None,
        friends if wanted.pathsim else None,
    )
    job = models.Job(csr_array(counts), side, wanted, 0, torch.device(device))
    users, seeds = np.arange(120), np.arange(2)
    fitted = model.fit(job)
    affinities = fitted.affinities(users, seeds).cpu()
    assert affinities.isfinite().all()
    accuracy = (affinities.argmax(dim=1).numpy() == camps)[:60].mean()
    assert accuracy < 0.7 if model.name == "Null model" else accuracy > 0.85
    assert fitted.affinities(users[:0], seeds).shape == (0, 2)
    if fitted.for_all_hashtags:
        torch.testing.assert_close(fitted.for_all_hashtags(users)[:, :2].cpu(), affinities)


def test_the_null_model_keeps_each_users_number_of_uses():
    counts = random_counts(0)
    shuffled = models.randomised(counts, np.random.default_rng(0))
    assert shuffled.sum(axis=1).tolist() == counts.sum(axis=1).tolist()


def normalised(dense):
    degrees = np.outer(dense.sum(axis=1), dense.sum(axis=0))
    return dense / np.sqrt(degrees.clip(min=1e-9))


def test_the_graph_filter_equals_its_formula_with_an_exact_svd():
    used = planted(users=60, hashtags=24, groups=3).toarray() + np.kron(np.ones((20, 8)), np.eye(3))
    used = (used > 0).astype(np.float32)
    matrix, root = normalised(used), np.sqrt(used.sum(axis=0))
    top = np.linalg.svd(matrix)[2][:3]
    expected = used @ (matrix.T @ matrix + 0.3 * (top.T @ top) / root[:, None] * root)
    found = GraphFilter(csr_array(used), 3, torch.Generator().manual_seed(0))(np.arange(60))
    np.testing.assert_allclose(found, expected, atol=1e-3)


def test_label_propagation_equals_its_dense_iteration():
    dense = random_counts(3).toarray()
    graph = normalised(np.block([[np.zeros((12, 12)), dense], [dense.T, np.zeros((9, 9))]]))
    labels = spread = np.eye(21)[:, [12, 14]]
    for _ in range(20):
        spread = 0.9 * graph @ spread + 0.1 * labels
    found = label_propagation.spread(csr_array(dense), np.array([0, 2]), CPU)
    np.testing.assert_allclose(found, spread[:12] / spread[:12].sum(axis=0), atol=1e-6)


@torch.no_grad()
def test_an_ngcf_layer_equals_its_messages_summed_edge_by_edge():
    counts = random_counts(5)
    model = NGCF(counts.shape, 4, 1, torch.Generator().manual_seed(0))
    (of_sum, of_product), start = model.weights[0], model.start
    weights = normalised(counts.toarray())[0]
    messages = sum(
        weight * (other @ of_sum + (other * start[0]) @ of_product)
        for weight, other in zip(weights.tolist(), start[12:], strict=True)
    )
    layer = torch.nn.functional.leaky_relu(start[0] @ of_sum + messages, 0.2)
    users, _ = model(normalised_adjacency(counts, CPU))
    torch.testing.assert_close(users[0], torch.cat([start[0], layer / layer.norm()]))


def test_csmfs_error_counts_the_empty_cells_and_its_communities_are_the_cliques():
    matrix, left, right = random_counts(1), torch.randn(12, 3), torch.randn(9, 3)
    expected = (torch.tensor(matrix.toarray()) - left @ right.T).square().sum()
    torch.testing.assert_close(csmf._Target(matrix, CPU).error(left, right), expected)
    cliques = np.kron(np.eye(3), np.ones((9, 9))) - np.eye(27)
    cliques[8, 9] = cliques[9, 8] = 1
    assert csmf.communities(csr_array(cliques)).tolist() == [0] * 9 + [9] * 9 + [18] * 9


def test_average_precision_equals_scikit_learns():
    random = np.random.default_rng(0)
    scores, held = random.random((6, 15)), random.random((6, 15)) < 0.3
    held[:, 0] = True
    found = rank_each(
        lambda rows: torch.tensor(scores[rows]), csr_array((6, 15)), csr_array(held * 1.0)
    )
    assert found["ap"].tolist() == pytest.approx(list(map(average_precision_score, held, scores)))
