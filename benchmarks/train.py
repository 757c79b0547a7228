"""Training on Gowalla with the default settings, beside PyG's LightGCN example.

Needs only torch's stack. The example is timed on a few batches and scaled to the 60 epochs that it
takes to reach recall@20 0.16 at five times its learning rate.
"""

import argparse
import math
import os
import time
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from stancegraph.gnn.devices import choose_device
from stancegraph.gnn.ranking import rank
from stancegraph.gnn.settings import TrainingSettings
from stancegraph.gnn.trainer import train

# isort: split
import torch
from torch_geometric.nn import LightGCN

BASELINE_EPOCHS, BASELINE_BATCH, TIMED_BATCHES = 60, 8192, 20


def baseline_epoch_seconds(pairs, shape, device):
    users, items = shape
    edges = torch.tensor(pairs.T, device=device).long() + torch.tensor(
        [[0], [users]], device=device
    )
    graph = torch.cat([edges, edges.flip(0)], dim=1)
    model = LightGCN(users + items, embedding_dim=64, num_layers=2).to(device)
    optimiser = torch.optim.Adam(model.parameters(), lr=0.005)

    def step():
        used = edges[:, torch.randint(edges.shape[1], (BASELINE_BATCH,), device=device)]
        drawn = torch.randint(users, users + items, (BASELINE_BATCH,), device=device)
        batch = torch.cat([used, torch.stack([used[0], drawn])], dim=1)
        optimiser.zero_grad()
        loss = model.recommendation_loss(*model(graph, batch).chunk(2), node_id=batch.unique())
        loss.backward()
        optimiser.step()
        return loss.item()

    step()
    started = time.perf_counter()
    for _ in range(TIMED_BATCHES):
        step()
    return (time.perf_counter() - started) / TIMED_BATCHES * math.ceil(len(pairs) / BASELINE_BATCH)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    device = choose_device(parser.parse_args().device)
    split = np.load(Path(os.environ["STANCEGRAPH_DATA"]) / "gowalla" / "gowalla.npz")
    shape = tuple(int(size) for size in np.vstack([split["train"], split["test"]]).max(axis=0) + 1)
    known, test = (
        csr_array((np.ones(len(split[part])), split[part].T), shape) for part in ("train", "test")
    )

    started = time.perf_counter()
    trained = train(known, TrainingSettings(), 0, device)
    ours = time.perf_counter() - started
    score = rank(torch.tensor(trained.users), torch.tensor(trained.hashtags), known, test)
    steps = trained.search_steps + trained.final_steps
    print(f"train: {ours:.1f} s on {device}, {steps} steps kept, validation included")
    print(f"test recall@20 {score.recall:.4f}, nDCG@20 {score.ndcg:.4f}")

    epoch = baseline_epoch_seconds(split["train"], shape, device)
    whole = epoch * BASELINE_EPOCHS
    print(f"PyG: {epoch:.1f} s an epoch, {whole:.0f} s in all; {whole / ours:.0f} times as long")


if __name__ == "__main__":
    main()
