"""Add records to a graph that already has some, over Bolt.

For each batch, the touched part of the graph is read back and built twice, without and with the
batch. Writing the difference gives the graph that one bulk import of everything would have given.
A batch is one transaction, so an interrupted load is completed by running it again.
"""

from collections.abc import Callable, Iterable, Iterator

import polars as pl

from stancegraph.core.posts import Gathered, Records
from stancegraph.core.profiles import latest_fields
from stancegraph.core.spool import Spool
from stancegraph.cypher.runner import Database, Transaction
from stancegraph.graph import difference, duplicates, mark
from stancegraph.graph.stored import Stored
from stancegraph.graph.tables import build

BATCH_ROWS = 10_000
"""Of posts. A larger transaction outlives the server's young heap, and is slower for it."""


def plan(database: Database, records: Gathered, kept: list[str]) -> Gathered:
    """The records that add anything. Finds clashing ids before anything is written."""
    planned = Gathered(Records(aliases=records.aliases.whole()))
    planned.follows, planned.profiles = records.follows, records.profiles
    with database.transaction() as transaction:
        stored = Stored(transaction, kept)
        for batch in _slices(duplicates.merge(records.posts).parts()):
            known = stored.posts(batch["key"])
            merged = duplicates.merge_rows(pl.concat([known, batch], how="diagonal"))
            planned.posts.add(merged.join(known, on=known.columns, how="anti", nulls_equal=True))
    return planned


def holds_all(database: Database, posts: Spool) -> bool:
    """Whether every one of these posts is stored."""
    with database.transaction() as transaction:
        stored = Stored(transaction, [])
        keys = (batch["key"].unique() for batch in _slices(posts.parts(["key"])))
        return all(stored.posts(batch).height == len(batch) for batch in keys)


def write(
    database: Database, planned: Gathered, kept: list[str], report: Callable[[str], None]
) -> None:
    # Handles before their mentions, and originals before their retweets, spare rewriting.
    tables = {
        "aliases": [planned.aliases.whole()],
        "profiles": (
            latest_fields(part).sort("account")
            for part in planned.profiles.regrouped(lambda part: part["account"])
        ),
        "posts": (part.sort("created_at", "key") for part in planned.posts.parts()),
        "follows": (part.unique().sort(pl.all()) for part in planned.follows.parts()),
    }
    for name, parts in tables.items():
        done = 0
        for rows in _slices(parts, 1 if name == "posts" else 5):
            with database.transaction() as transaction:
                if _write_batch(transaction, Records(**{name: rows}), kept):
                    mark.revise(transaction)
            done += rows.height
            report(f"{done:,} {name}")


def _slices(parts: Iterable[pl.DataFrame], times: int = 5) -> Iterator[pl.DataFrame]:
    for part in parts:
        yield from part.iter_slices(times * BATCH_ROWS)


def _write_batch(transaction: Transaction, new: Records, kept: list[str]) -> bool:
    stored = Stored(transaction, kept)
    old, elsewhere = stored.neighbourhood(new)
    before = build(Gathered(old), elsewhere)
    after = build(Gathered(old, new), elsewhere)
    return difference.write(stored, before, after)
