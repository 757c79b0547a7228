"""Path counts between users from GDS, and SIMILAR_TO."""

from collections.abc import Callable
from contextlib import AbstractContextManager

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from scipy.sparse.linalg import norm

from stancegraph.cypher.runner import Database
from stancegraph.graph.gds import projected

BATCH_PAIRS = 500_000
"""The server holds a whole batch in its heap."""


def projection(
    database: Database, passed: csr_array, written: csr_array
) -> AbstractContextManager[str]:
    """A graph in GDS's memory, in which writers follow passers, and hashtags both."""
    users, edges = passed.shape[0], vstack([passed, written]).tocoo()
    rows = pl.DataFrame([edges.row, edges.col + 2 * users, edges.data], orient="col").rows()
    return projected(database, "similar/project", rows=rows, users=users)


def count_paths(database: Database, passed: csr_array, written: csr_array) -> NDArray[np.float32]:
    """`written @ passed.T`. The top pairs by cosine are not those by PathSim, so all are needed."""
    users = passed.shape[0]
    with projection(database, passed, written) as graph:
        found = database.run("similar/cosines", graph=graph, top=users)[0]
    passers, writers = np.array(found["passers"], int), np.array(found["writers"], int) - users
    lengths = (norm(half.astype(np.float64), axis=1) for half in (passed, written))
    paths = np.zeros((users, users), np.float32)
    paths[writers, passers] = (
        found["cosines"] * next(lengths)[passers] * next(lengths)[writers]
    ).round()
    return paths


def replace(
    database: Database, keys: pl.Series, nearest: csr_array, report: Callable[[str], None]
) -> None:
    database.run("similar/clear")
    pairs = nearest.tocoo()
    for first in range(0, pairs.nnz, BATCH_PAIRS):
        part = slice(first, first + BATCH_PAIRS)
        users, places = np.unique(np.append(pairs.row[part], pairs.col[part]), return_inverse=True)
        columns = [*places.reshape(2, -1), pairs.data[part].astype(float).round(6)]
        rows = pl.DataFrame(columns, orient="col").rows()
        database.run("similar/write", keys=keys[users].to_list(), rows=rows)
        report(f"{min(part.stop / pairs.nnz, 1):.0%}")
