"""Get the tree and the users' interest vectors out of a study."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from stancegraph.analytics import hashtag_tree
from stancegraph.core.shares import FEWEST_SHOWN
from stancegraph.core.trees import VECTORS, Tree, TreeSettings
from stancegraph.errors import InputError, StudyError
from stancegraph.files import PRIVATE, replacing
from stancegraph.graph import properties, results
from stancegraph.progress import log
from stancegraph.steps import growing
from stancegraph.steps.exports import writing
from stancegraph.steps.growing import Grown
from stancegraph.steps.workspace import Workspace

if TYPE_CHECKING:
    import pandas as pd

MOST_TABLE_ROWS = 20_000_000


@dataclass(frozen=True)
class Vectors:
    users: "pd.DataFrame"
    """Each row's `user_id` and `username`."""
    hashtags: list[str]
    matrix: csr_array


def tree(workspace: Workspace, settings: TreeSettings | None, output: Path | None) -> Tree:
    writing.check_destination(output, ".gexf")
    with workspace.folder.exclusive():
        grown = growing.grow(workspace, settings)
        if output and output.suffix.lower() == ".gexf":
            from stancegraph.report import gexf

            links = pl.DataFrame(vars(grown.links)).iter_rows()
            with replacing(output) as draft:
                gexf.write(grown.tree, links, _stances(workspace, grown), draft)
        elif output:
            writing.write(pl.DataFrame(grown.tree.branches, infer_schema_length=None), output)
        return grown.tree


def vectors(workspace: Workspace, kind: str, output: Path | None) -> Vectors:
    if kind not in VECTORS:
        raise InputError(f"The vectors are {' or '.join(VECTORS)}, not {kind!r}.")
    writing.check_destination(output, ".npz")
    with workspace.folder.exclusive():
        grown = growing.grow(workspace, None)
        users = results.read_authors(workspace.database())[0].drop("key")
    matrix = csr_array(
        vstack(list(hashtag_tree.vectors(grown.interactions, grown.related(), kind)))
    )
    hashtags = [branch.hashtag for branch in grown.tree.branches]
    if output and output.suffix.lower() == ".npz":
        _write_matrix(matrix, users, hashtags, output)
    elif output:
        if matrix.nnz > MOST_TABLE_ROWS:
            raise InputError(f"That would be a table of {matrix.nnz:,} rows. End the name in .npz.")
        entries = matrix.sorted_indices().tocoo()
        writing.write(
            users[entries.row].with_columns(
                hashtag=pl.Series(hashtags)[entries.col], value=entries.data
            ),
            output,
        )
    return Vectors(users.to_pandas(), hashtags, matrix)


def _write_matrix(matrix: csr_array, users: pl.DataFrame, hashtags: list[str], path: Path) -> None:
    """As `scipy.sparse.save_npz` does, with the names beside it."""
    arrays = {
        name: getattr(matrix, name) for name in ("format", "shape", "data", "indices", "indptr")
    }
    names = {"hashtags": hashtags, **users.fill_null("").to_dict(as_series=False)}
    with replacing(path, PRIVATE) as draft, draft.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays, **names)


def _stances(workspace: Workspace, grown: Grown) -> list[dict[str, str | float]]:
    """For each hashtag, how its users divide. Too few of them would be given away."""
    history, found = workspace.history(), [{} for _ in grown.tree.branches]  # type: ignore[var-annotated]
    try:
        current = history.any_stances()
    except StudyError as error:
        log.warning("The file has no stances. %s", error)
        return found
    for stances in results.read_stances(workspace.database(), current)[1]:
        named = properties.of_topic(stances.topic)
        sums = grown.interactions.T @ stances.weights()
        for attributes, split in zip(found, sums, strict=True):
            if split.sum() > FEWEST_SHOWN - 0.5:
                attributes[named.stance] = list(stances.topic.sides)[split.argmax()]
                attributes |= zip(
                    named.probabilities.values(), (split / split.sum()).tolist(), strict=True
                )
    return found
