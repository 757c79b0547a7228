"""Who follows whom."""

import re

import polars as pl

from stancegraph.core.posts import FOLLOWS
from stancegraph.loaders import cells
from stancegraph.loaders.problems import Problems
from stancegraph.loaders.tables.header import Layout, Rows

ACCOUNT = re.compile(rf"\d+|did:\w+:\S+|@\S+|{cells.RESPELT}|{cells.ROUNDED}")
WEIGHT = re.compile(r"[\d.,eE+-]*|\{.*\}")


def _edge_list(rows: Rows) -> dict[str, int] | None:
    """Two accounts a row, and perhaps a weight. A column of single digits holds some label."""
    filled = [[cell.strip() for cell in row] for row in rows if "".join(row).strip()]
    edges = [row for row in filled if len(row) > 1 and all(map(ACCOUNT.fullmatch, row[:2]))]
    plain = [row for row in edges if WEIGHT.fullmatch("".join(row[2:3])) and not any(row[3:])]
    if edges[:1] != filled[:1] or len(plain) <= 0.7 * len(filled):
        return None
    shorter, longer = sorted(max(len(row[end]) for row in edges) for end in (0, 1))
    return None if shorter == 1 and longer > 3 else {"follower": 0, "followee": 1}


LAYOUT = Layout(
    "follows",
    {
        "follower": ["follower_id", "source", "from"],
        "followee": ["followee_id", "followed", "followed_id", "following_id", "target", "to"],
    },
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
