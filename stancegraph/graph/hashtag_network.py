"""The projection, the spanning tree and the communities of hashtags, by GDS; and writing them."""

import os
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from stancegraph.analytics.hashtag_tree import Links, Numbers
from stancegraph.cypher.runner import Database
from stancegraph.graph.frames import frame
from stancegraph.graph.gds import projected

MOST_THREADS = 4
"""That the free GDS allows."""
ROOT = -1


def shared_audiences(database: Database, interactions: csr_array) -> Links:
    """The hashtags, which are its columns, are in falling order of their users."""
    by_hashtag = interactions.tocsc()
    audiences = _lists(by_hashtag.indices, by_hashtag.indptr)
    with projected(database, "tree/project_audiences", audiences=audiences) as graph:
        sizes, threads = list(map(len, audiences)), min(os.cpu_count() or 1, MOST_THREADS)
        records = database.run("tree/shared_audiences", graph=graph, sizes=sizes, threads=threads)
    rows = frame(
        records, {"first": pl.Int64, "second": pl.List(pl.Int64), "users": pl.List(pl.Int64)}
    )
    pairs = rows.explode("second", "users").sort("first", "second")
    return Links(*(column.to_numpy() for column in pairs))


def parents(database: Database, links: Links, ranks: Numbers, count: int) -> Numbers:
    """In the maximum spanning forest. The most popular hashtag of each piece has ROOT.

    GDS spans one piece, so a further node is tied to all, more weakly than any real link.
    """
    first, second = (
        np.append(links.first, np.full(count, count)),
        np.append(links.second, np.arange(count)),
    )
    weights = np.append(ranks + count, count - np.arange(count))
    with projected(
        database, "tree/project_links", **_adjacent(first, second, weights, count + 1)
    ) as graph:
        found = dict(map(tuple, database.run("tree/span", graph=graph, root=count)))
    return np.array([ROOT if found[node] == count else found[node] for node in range(count)])


def communities(
    database: Database, links: Links, weights: NDArray[np.float64], count: int
) -> Numbers:
    links, weights = links.of(weights > 0), weights[weights > 0]
    if not len(weights):
        return np.arange(count)
    with projected(
        database, "tree/project_links", **_adjacent(links.first, links.second, weights, count)
    ) as graph:
        return np.array(
            [community for (community,) in database.run("tree/communities", graph=graph)]
        )


def replace_links(database: Database, kind: str, names: pl.Series, links: Links) -> None:
    """From each link's first hashtag to its second."""
    database.run("tree/unlink", type=kind)
    others, users = _grouped(links.first, len(names), links.second, links.users)
    database.run("tree/link", type=kind, names=names.to_list(), others=others, users=users)


def _adjacent(first: Numbers, second: Numbers, weights: NDArray[Any], count: int) -> dict[str, Any]:
    others, strengths = _grouped(first, count, second, weights.astype(np.float64))
    return {"others": others, "weights": strengths}


def _grouped(nodes: Numbers, count: int, *columns: NDArray[Any]) -> list[list[list[Any]]]:
    order = np.argsort(nodes, kind="stable")
    starts = np.searchsorted(nodes[order], np.arange(count + 1))
    return [_lists(column[order], starts) for column in columns]


def _lists(values: NDArray[Any], starts: NDArray[np.integer]) -> list[list[Any]]:
    return [part.tolist() for part in np.split(values, starts[1:-1])]
