"""The hashtag tree as a file for Gephi."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import networkx as nx

from stancegraph.core.trees import Tree
from stancegraph.report.colours import colour, for_gephi

LARGEST, SMALLEST = 60, 4


def write(
    tree: Tree,
    links: Iterable[tuple[int, int, int]],
    more: Sequence[Mapping[str, str | float]],
    path: Path,
) -> None:
    """A link is two branches' numbers and their users. `more` has each branch's attributes."""
    graph, most = nx.Graph(), tree.branches[0].users
    for number, (branch, attributes) in enumerate(zip(tree.branches, more, strict=True)):
        size = SMALLEST + (LARGEST - SMALLEST) * (branch.users / most) ** 0.5
        looks = {"size": size, "color": for_gephi(colour(branch.community - 1))}
        graph.add_node(
            number,
            label=f"#{branch.hashtag}",
            users=branch.users,
            community=branch.community,
            viz=looks,
            **attributes,
        )
    graph.add_weighted_edges_from(links)
    nx.write_gexf(graph, path)
