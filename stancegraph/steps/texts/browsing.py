"""Look at a topic's posts: their top hashtags, and a sample to code."""

from pathlib import Path

import polars as pl

from stancegraph.core.lots import shuffled
from stancegraph.core.texts import NO_OPINION
from stancegraph.errors import InputError
from stancegraph.graph import lookup
from stancegraph.steps import filtering
from stancegraph.steps.exports import writing
from stancegraph.steps.seeding import Suggestion
from stancegraph.steps.texts import subjects
from stancegraph.steps.texts.subjects import Keywords, Subject
from stancegraph.steps.workspace import Workspace


def top_hashtags(
    workspace: Workspace, words: Keywords, only: str | None, count: int, examples: int
) -> list[Suggestion]:
    """By their accounts, so that one loud account makes no top hashtag. Seeds show their sides."""
    if count < 1 or examples < 0:
        raise InputError("--count is at least 1, and --examples at least 0.")
    found = []
    with workspace.folder.exclusive():
        for subject, rows in _posts(workspace, words, only, 0):
            side_of = subject.topic.side_of()
            top = (
                rows.explode("hashtags")
                .drop_nulls("hashtags")
                .group_by("hashtags")
                .agg(
                    pl.col("author").n_unique(),
                    pl.col("text").unique(maintain_order=True).head(examples),
                )
                .sort("author", "hashtags", descending=[True, False])
                .head(count)
            )
            shown = lookup.spellings(workspace.database(), top["hashtags"].to_list())
            found += [
                Suggestion(
                    subject.topic.name, shown[name], side_of.get(name), accounts, None, None, texts
                )
                for name, accounts, texts in top.rows()
            ]
    return found


def draw(
    workspace: Workspace,
    output: Path | None,
    size: int,
    words: Keywords,
    only: str | None,
    seed: int,
) -> pl.DataFrame:
    if size < 1:
        raise InputError("A sample has at least one post.")
    writing.check_new_destination(output)
    with workspace.folder.exclusive():
        chosen = _posts(workspace, words, only, seed)
    sheet = pl.concat(
        rows.head(size).select(
            post="key", topic=pl.lit(subject.topic.name), side=pl.lit(None, pl.String), text="text"
        )
        for subject, rows in chosen
    )
    if output:
        sides = dict.fromkeys(side for subject, _ in chosen for side in subject.topic.sides)
        writing.write(sheet, output, answers=[*sides, NO_OPINION] if sides else ())
    return sheet


def _posts(
    workspace: Workspace, words: Keywords, only: str | None, seed: int
) -> list[tuple[Subject, pl.DataFrame]]:
    """In random order."""
    filtering.refresh(workspace)
    chosen = subjects.choose(workspace.history(), [], words, only)
    mixed = [rows[shuffled(rows["key"], seed)] for rows in subjects.read(workspace, chosen)]
    return list(zip(chosen, mixed, strict=True))
