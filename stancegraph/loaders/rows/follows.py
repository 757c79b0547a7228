"""Who follows whom."""

import re

import polars as pl

from stancegraph.core.posts import FOLLOWS
from stancegraph.loaders import cells
from stancegraph.loaders.problems import Problems
from stancegraph.loaders.tables.header import Layout, Rows

ACCOUNT = r"(\d+|did:\w+:\S+|@\S+)"
EDGE = re.compile(rf"{ACCOUNT}\t{ACCOUNT}(\t[\d.,]*|\t\{{.*\}})?\t*")


def _edge_list(rows: Rows) -> dict[str, int] | None:
    """Two accounts a row, and perhaps a weight. A single digit in each is some label."""
    filled = [[cell.strip() for cell in row] for row in rows if "".join(row).strip()]
    edges = [row for row in filled if EDGE.fullmatch("\t".join(row))]
    if not edges or edges[0] != filled[0] or len(edges) < 0.9 * len(filled):
        return None
    first, second = (max(len(row[end]) for row in edges) for end in (0, 1))
    return (
        None if min(first, second) == 1 < max(first, second) - 2 else {"follower": 0, "followee": 1}
    )


LAYOUT = Layout(
    "follows",
    {"follower": ["follower_id", "source"], "followee": ["followee_id", "followed", "target"]},
    required=[("follower",), ("followee",)],
    needs="A table of follows needs follower, and followee.",
    unheaded=_edge_list,
)


def read(batch: pl.DataFrame, platform: str, problems: Problems) -> pl.DataFrame:
    given = batch.select(cells.marked_as_rounded(batch[end]) for end in FOLLOWS)
    keys = given.select(**{end: cells.id_or_handle_key(platform, pl.col(end)) for end in FOLLOWS})
    broken = keys["follower"].is_null() | keys["followee"].is_null()
    problems.reject_rows(batch.filter(broken), "an account is missing, or its id was rounded")
    return keys.filter(~broken)
