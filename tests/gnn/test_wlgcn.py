import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from torch_geometric.nn import LightGCN

from stancegraph.gnn import ranking, sparse
from stancegraph.gnn.bpr import BPR, ranking_loss
from stancegraph.gnn.sparse import pair_scores
from stancegraph.gnn.wlgcn import WLGCN, normalised_adjacency, pairs_of

CPU = torch.device("cpu")
DEVICES = ["cpu", *["cuda"] * torch.cuda.is_available()]


def random_counts(seed, users=12, hashtags=9):
    random = np.random.default_rng(seed)
    counts = random.integers(1, 6, (users, hashtags)) * (random.random((users, hashtags)) < 0.3)
    counts[0, 0] = 1
    return csr_array(counts.astype(np.float32))


@pytest.mark.parametrize("device", DEVICES)
@given(seed=st.integers(0, 10**6), layers=st.integers(0, 4))
def test_forward_and_backward_equal_pygs_weighted_lightgcn(device, seed, layers):
    counts, device = random_counts(seed), torch.device(device)
    ours = WLGCN(counts.shape, 8, layers, torch.Generator(device).manual_seed(seed))
    theirs = LightGCN(sum(counts.shape), 8, layers)
    theirs.embedding.weight.data = ours.start.detach().cpu().clone()
    listed = counts.tocoo()
    one_way = torch.tensor(np.stack([listed.row, listed.col + counts.shape[0]])).long()
    expected = theirs.get_embedding(
        torch.cat([one_way, one_way.flip(0)], dim=1), torch.tensor(listed.data).repeat(2)
    )

    actual = torch.cat(ours(normalised_adjacency(counts, device))).cpu()
    torch.testing.assert_close(actual, expected)
    for embeddings in (actual, expected):
        embeddings.sin().sum().backward()
    torch.testing.assert_close(ours.start.grad.cpu(), theirs.embedding.weight.grad)


def test_one_layer_by_hand():
    # One user used two hashtags, once and three times: degrees 4, 1 and 3.
    model = WLGCN((1, 2), 1, 1, torch.Generator())
    model.start.data = torch.tensor([[2.0], [4.0], [8.0]])
    user, hashtags = model(normalised_adjacency(csr_array([[1.0, 3.0]]), CPU))
    assert user.item() == pytest.approx((2 + 4 / 2 + 8 * 3 / 12**0.5) / 2)
    assert hashtags.ravel().tolist() == pytest.approx([(4 + 2 / 2) / 2, (8 + 2 * 3 / 12**0.5) / 2])


@pytest.mark.parametrize("device", DEVICES)
@given(seed=st.integers(0, 10**6))
def test_pair_scores_and_gradients_equal_plain_indexing(device, seed):
    pairs = pairs_of(random_counts(seed), torch.device(device))
    torch.manual_seed(seed)
    inputs = [torch.randn(size, 5, device=device, requires_grad=True) for size in pairs.shape]
    ours = pair_scores(pairs, *inputs)
    plain = (inputs[0][pairs.rows] * inputs[1][pairs.columns]).sum(dim=1)
    torch.testing.assert_close(ours, plain)
    torch.testing.assert_close(
        *(torch.autograd.grad(scores.sin().sum(), inputs) for scores in (ours, plain))
    )


@pytest.mark.parametrize("pairs", [2, 200])
def test_the_loss_is_a_mean(pairs):
    loss = ranking_loss(torch.ones(pairs), torch.zeros(pairs), torch.ones(pairs))
    assert loss.item() == pytest.approx(0.3133, abs=1e-4)


def test_users_without_edges_add_no_penalty():
    def penalty(counts):
        bpr = BPR(pairs_of(csr_array(counts), CPU), 0.8, torch.Generator())
        start = torch.ones(len(counts) + 2, 4)
        start.grad = torch.zeros_like(start)
        bpr.penalise(start, 0.5)
        return start.grad.sum().item()

    # A user, a used and an unused hashtag, each with a gradient of four ones, halved.
    assert penalty([[1, 0], [0, 1]]) == pytest.approx(6)
    assert penalty([[1, 0], [0, 1], [0, 0], [0, 0]]) == pytest.approx(6)


@given(seed=st.integers(0, 10**6))
def test_a_draw_counts_exactly_when_the_user_has_not_used_it(seed):
    counts = random_counts(seed)
    bpr = BPR(pairs_of(counts, CPU), 0.8, torch.Generator().manual_seed(seed))
    rows, drawn = (axis[bpr.of_edge].numpy() for axis in (bpr.rivals.rows, bpr.rivals.columns))
    count = counts.shape[1]
    assert rows.tolist() == bpr.edges.rows.tolist()
    uses = counts.toarray()[rows, (drawn + seed % count) % count]
    assert bpr.is_unused(seed % count).tolist() == (uses == 0).tolist()


def test_bfloat16_gives_nearly_the_same_gradient(monkeypatch):
    def gradient():
        generator, counts = torch.Generator().manual_seed(0), random_counts(0, 300, 200)
        model, bpr = WLGCN(counts.shape, 16, 3, generator), BPR(pairs_of(counts, CPU), 1, generator)
        bpr.loss(*model(normalised_adjacency(counts, CPU, for_training=True))).backward()
        return model.start.grad

    exact = gradient()
    monkeypatch.setattr(sparse, "COARSE_FROM", 0)
    assert (gradient() - exact).norm() < 0.02 * exact.norm()


def test_the_best_columns_by_groups_are_the_best_of_all():
    scores = torch.rand(30, 20_011, generator=torch.Generator().manual_seed(0), dtype=torch.float64)
    scores[0, -1] = 2
    assert torch.equal(ranking._best(scores, 20), scores.topk(20).indices)
