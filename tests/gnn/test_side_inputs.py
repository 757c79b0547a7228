import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from test_trainer import CPU, planted
from test_wlgcn import DEVICES, random_counts

from stancegraph.gnn import pathsim
from stancegraph.gnn.fusion import FusedWLGCN, Projection
from stancegraph.gnn.inputs import SideInputs, edge_weights
from stancegraph.gnn.ranking import hold_out, rank
from stancegraph.gnn.settings import TrainingSettings
from stancegraph.gnn.trainer import train
from stancegraph.gnn.wlgcn import normalised_adjacency


def test_edge_weights_by_hand():
    counts = csr_array([[1.0, 3.0], [2.0, 0.0], [0.0, 0.0]])
    expected = {
        "counts": [1, 3, 2],
        "binary": [1, 1, 1],
        "user": [1 / 4, 3 / 4, 1],
        "tfidf": [0, 3 / 4 * np.log(2), 0],
    }
    for scheme, weights in expected.items():
        assert edge_weights(counts, scheme).data.tolist() == pytest.approx(weights)
    assert counts.data.tolist() == [1, 3, 2]
    assert normalised_adjacency(edge_weights(counts, "tfidf"), CPU)[0].values().tolist() == [
        0,
        1,
        0,
    ]


def test_the_projection_is_linear_layers_on_the_flattened_outer_product():
    torch.manual_seed(0)
    projection, main, side = Projection(4, CPU), torch.randn(5, 4), torch.randn(5, 4)
    torch.testing.assert_close(projection(main, side), side)
    for weights in projection.parameters():
        torch.nn.init.normal_(weights)
    left, right = (
        torch.cat([layer.weight, layer.bias[:, None]], dim=1)
        for layer in (projection.of_main, projection.of_side)
    )
    first_layer = torch.einsum("ui,uj->uij", left, right).flatten(1)
    outer = torch.einsum("ni,nj->nij", *(torch.cat([x, torch.ones(5, 1)], 1) for x in (main, side)))
    torch.testing.assert_close(
        projection(main, side), projection.out(outer.flatten(1) @ first_layer.T)
    )


@pytest.mark.parametrize("device", DEVICES)
@given(seed=st.integers(0, 10**6))
def test_averaged_graphs_and_their_gradients_equal_the_dense_formula(device, seed):
    counts, graph, device = (
        random_counts(seed),
        random_counts(seed + 1, 12, 12),
        torch.device(device),
    )
    model = FusedWLGCN(
        counts.shape, 4, 2, torch.Generator(device).manual_seed(seed), [graph], False
    )
    start = model.start.detach().cpu().requires_grad_()

    def smoothed(matrix, vectors):
        matrix = torch.tensor(matrix, dtype=torch.float32)
        scale = matrix.sum(dim=1).clamp(min=1e-9) ** -0.5
        matrix = scale[:, None] * matrix * scale
        return (vectors + matrix @ vectors + matrix @ matrix @ vectors) / 3

    dense = counts.toarray()
    main = smoothed(np.block([[np.zeros((12, 12)), dense], [dense.T, np.zeros((9, 9))]]), start)
    expected = (main[:12] + smoothed((graph + graph.T).toarray(), start[:12])) / 2
    users, _ = model(normalised_adjacency(counts, device))
    torch.testing.assert_close(users.cpu(), expected)
    for embeddings in (users, expected):
        embeddings.sin().sum().backward()
    torch.testing.assert_close(model.start.grad.cpu(), start.grad)


@pytest.mark.parametrize("inputs", ["text", "social", "pathsim"])
def test_a_telling_side_input_helps_where_edges_are_few(inputs):
    counts = planted()
    counts.data *= np.random.default_rng(0).random(counts.nnz) < 0.35
    counts.eliminate_zeros()
    known, unseen = hold_out(counts, np.random.default_rng(1))
    groups = np.arange(400) % 10
    telling = {
        "text": np.eye(64, dtype=np.float32)[groups[:300]],
        "social": csr_array(groups[:, None] == groups, dtype=np.float32),
    }

    def recall(side):
        trained = train(known, TrainingSettings(), 0, CPU, side=side)
        return rank(
            torch.tensor(trained.users), torch.tensor(trained.hashtags), known, unseen
        ).recall

    assert (
        recall(SideInputs(**{inputs: telling.get(inputs, telling["social"])}))
        > recall(SideInputs()) + 0.03
    )


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("users", [7, 45, 700])
def test_the_nearest_users_are_those_of_the_dense_formula(device, users):
    passed, written = (random_counts(seed, users, 30) for seed in (1, 2))
    paths = pathsim.multiplied(passed, written, torch.device(device))
    found = pathsim.nearest(passed, written, paths, lambda _: None).toarray()
    counts = (passed @ written.T).toarray()
    to_self = counts.diagonal()[:, None] + counts.diagonal()
    dense = np.divide(2 * counts, to_self, out=np.zeros_like(counts), where=to_self > 0)
    np.fill_diagonal(dense, 0)
    np.testing.assert_allclose(found[found > 0], dense[found > 0], rtol=1e-6)
    np.testing.assert_allclose(np.sort(found)[:, -20:], np.sort(dense)[:, -20:], rtol=1e-6)
    assert (found > 0).sum(axis=1).max() <= 20
