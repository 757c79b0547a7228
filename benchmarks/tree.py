"""The hashtag tree: its speed beside NetworkX, its memory at the paper's size, and its variants."""

import sys
import tempfile
import time
from pathlib import Path

import networkx as nx
import pandas as pd
from commands import measure
from settings import PAPER_SCALE, data_folder

from stancegraph import Study
from stancegraph.analytics import hashtag_tree
from stancegraph.core.trees import PRUNINGS, WEIGHTINGS, TreeSettings
from stancegraph.graph import hashtag_network
from stancegraph.steps import growing
from stancegraph.synthetic import generate

HASHTAGS = 1037
TREE_PAPER = {"users": 389_000, "posts": 3_700_000, "hashtags": 150_000}


def beside_networkx(folder):
    """From the same matrix of interactions, on a server that has done it once before."""
    with Study(folder / "study") as study:
        study.load(generate(**PAPER_SCALE).write(folder)["posts"])
        used = growing.grow(study._workspace, TreeSettings(top=HASHTAGS)).interactions
        database, started = study._workspace.database(), time.perf_counter()
        links = hashtag_network.shared_audiences(database, used)
        hashtag_network.parents(database, links, hashtag_tree.ranks(links, links.users), HASHTAGS)
        own = time.perf_counter() - started
    both = nx.bipartite.from_biadjacency_matrix(used.T)
    started = time.perf_counter()
    nx.maximum_spanning_tree(nx.bipartite.weighted_projected_graph(both, range(HASHTAGS)))
    theirs = time.perf_counter() - started
    print(
        f"{used.nnz:,} interactions: {own:.1f} s against {theirs:.1f} s, {theirs / own:.1f} times"
    )


def at_the_papers_size(folder):
    generate(**TREE_PAPER).write(folder)
    for command in ("load posts.csv", f"tree --top {HASHTAGS}", "emotions --target posts"):
        print("{:7.1f} s {:5.1f} GB".format(*measure(command, folder)), command, flush=True)


def variants(folder):
    """The target is being of the largest party."""
    for name in ("congress", "spain2021"):
        truth = pd.read_csv(data_folder() / name / "truth.csv", dtype=str)
        party = truth.assign(
            bio="-", party=(truth.pop("side").pipe(lambda side: side == side.mode()[0])).astype(int)
        )
        party.to_csv(profiles := folder / "party.csv", index=False)
        with Study(folder / name) as study:
            study.load([*(data_folder() / name).glob("posts.*"), profiles])
            for weighting in WEIGHTINGS:
                for pruning in PRUNINGS:
                    tree = pd.DataFrame(
                        study.tree(TreeSettings(weighting=weighting, pruning=pruning)).branches
                    )
                    (fit,) = study.emotions(targets="party").regressions
                    on_hubs = tree.parent.value_counts().head(3).sum() / len(tree)
                    scores = (
                        fit.validated_baseline_r2,
                        fit.validated_unit_r2,
                        fit.validated_semantic_r2,
                        *fit.gain_interval,
                    )
                    print(
                        name,
                        len(tree),
                        weighting,
                        pruning,
                        f"{on_hubs:.0%} on three hubs,",
                        tree.community.max(),
                        "communities",
                        *(f"{score:.3f}" for score in scores),
                    )


if __name__ == "__main__":
    parts = {"speed": beside_networkx, "memory": at_the_papers_size, "variants": variants}
    for part in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[part](Path(scratch))
