"""Draw accounts to code by hand, and tell later whether a sheet is such a draw."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from stancegraph.core.choices import GROUPS
from stancegraph.core.lots import shuffled
from stancegraph.core.seeds import CANNOT_TELL
from stancegraph.core.stances import Stances
from stancegraph.errors import InputError
from stancegraph.graph import results, runs
from stancegraph.graph.frames import frame
from stancegraph.steps.exports import writing
from stancegraph.steps.workspace import Workspace

POSTS = 10
LONGEST_POST = 1500
ACCOUNTS = dict.fromkeys(("key", "user_id", "username", "bio"), pl.String) | {
    "posts": pl.List(pl.String)
}


def draw(
    workspace: Workspace, output: Path | None, size: int, topic: str | None, group: str, seed: int
) -> pl.DataFrame:
    """A row per account and topic, in random order, so that the first rows are a sample too."""
    if size < 1 or group not in GROUPS:
        raise InputError(f"A sample has at least one account, from {', '.join(GROUPS)}.")
    writing.check_new_destination(output)
    with workspace.folder.exclusive():
        history, database = workspace.history(), workspace.database()
        authors, topics = results.read_stances(database, history.stances_on(topic))
        sheets = []
        for stances in topics:
            keys = authors["key"][in_order(authors["key"], stances, group, seed)[:size]]
            records = database.run(
                "read/posts_to_code",
                keys=keys.to_list(),
                hashtags=stances.topic.hashtags,
                most=POSTS,
            )
            rows = keys.to_frame().join(frame(records, ACCOUNTS), on="key", maintain_order="left")
            sheets.append(_sheet(rows, stances.topic.name))
        sheet = pl.concat(sheets)
        if sheet.is_empty():
            raise InputError(f"No author is {group}, so there is nobody to draw.")
        settings = {"size": size, "group": group}
        run = runs.Run(
            "sample", runs.fingerprint(settings, seed), settings, history.population, seed=seed
        )
        with runs.recording(database, run):
            if output:
                sides = dict.fromkeys(side for stances in topics for side in stances.topic.sides)
                writing.write(sheet, output, answers=[*sides, CANNOT_TELL])
        return sheet


def in_order(keys: Iterable[str], stances: Stances, group: str, seed: int) -> NDArray[np.int64]:
    """The group's authors by lot. An account's lot doesn't depend on who else is there."""
    order = shuffled(keys, seed)
    return order[stances.groups()[group][order]]


def _sheet(rows: pl.DataFrame, topic: str) -> pl.DataFrame:
    post = pl.element().str.replace_all(r"\s+", " ").str.head(LONGEST_POST)
    return rows.select(
        "user_id",
        "username",
        topic=pl.lit(topic),
        side=pl.lit(None, pl.String),
        bio="bio",
        posts=pl.col("posts").list.eval("• " + post).list.join("\n"),
    )
