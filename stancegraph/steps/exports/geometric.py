"""The study as PyTorch Geometric's HeteroData."""

import numpy as np
import polars as pl
import torch
from torch_geometric.data import HeteroData

from stancegraph.core.choices import OF_ACCOUNTS
from stancegraph.core.traces import places
from stancegraph.graph import properties, reader
from stancegraph.steps import training
from stancegraph.steps.exports import networks
from stancegraph.steps.workspace import Workspace


def hetero_data(workspace: Workspace) -> HeteroData:
    with workspace.folder.exclusive():
        links = {kind: networks.links(workspace, kind) for kind in (*OF_ACCOUNTS, "hashtags")}
        users, topics = networks.accounts(
            workspace, pl.concat([links[kind]["target"] for kind in OF_ACCOUNTS])
        )
        history = workspace.history()
        usage = workspace.usage(history.population)
        data, hashtags = HeteroData(), reader.spelt(workspace.database(), usage.hashtags)
        data["user"].num_nodes, data["hashtag"].num_nodes = users.height, len(hashtags)
        if history.of_kind("train"):
            of_users, of_hashtags = training.embeddings(workspace, history.training(), usage)
            rows = places(users["node"], usage.users["key"]).fill_null(-1).to_numpy()
            data["user"].x = torch.tensor(of_users[rows] * (rows >= 0)[:, None])
            data["hashtag"].x = torch.tensor(of_hashtags)
    data["user"].key, data["hashtag"].name = users["node"].to_list(), hashtags.to_list()
    data["user"].author = torch.tensor((users["kind"] == "author").to_numpy())
    for topic in (stances.topic for stances in topics):
        named, sides = properties.of_topic(topic), pl.Series(list(topic.sides))
        numbers = places(users[named.stance], sides).fill_null(-1).to_numpy().astype(np.int64)
        chances = users.select(named.probabilities.values()).to_numpy().astype(np.float32)
        data["user"][named.stance] = torch.tensor(numbers)
        data["user"][named.silent] = torch.tensor(users[named.silent].fill_null(False).to_numpy())
        data["user"][f"p_{properties.word(topic.name)}"] = torch.tensor(chances)
    for kind, edges in links.items():
        is_use, edges = kind == "hashtags", edges.sort("source", "target")
        ends = edges.select(
            places(pl.col("source"), users["node"]),
            places(pl.col("target"), "#" + hashtags if is_use else users["node"]),
        )
        store = data[("user", "uses", "hashtag") if is_use else ("user", kind, "user")]
        store.edge_index = torch.tensor(ends.to_numpy().T.astype(np.int64)).contiguous()
        store.edge_weight = torch.tensor(edges["weight"].to_numpy(), dtype=torch.float32)
    return data
