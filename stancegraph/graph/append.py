"""Add records to a graph that already has some, over Bolt.

For each batch, the touched part of the graph is read back and built twice, without and with the
batch. Writing the difference gives the graph that one bulk import of everything would have given.
A batch is one transaction, so an interrupted load is completed by running it again.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import polars as pl

from stancegraph.core.posts import KEPT, Records
from stancegraph.cypher.runner import Database, Transaction
from stancegraph.graph import accounts, difference, duplicates, mark, tables
from stancegraph.graph.stored import Stored

BATCH_ROWS = 50_000


def plan(database: Database, records: Records, kept: list[str]) -> Records:
    """The records that add anything. Finds clashing ids before anything is written."""
    absent = [KEPT + name for name in kept if KEPT + name not in records.posts]
    posts = duplicates.merge(records.posts).with_columns(
        pl.lit(None, pl.String).alias(name) for name in absent
    )
    with database.transaction() as transaction:
        stored = Stored(transaction, kept)
        fresh = [stored.posts(posts["key"].clear())]
        for batch in posts.select(fresh[0].columns).iter_slices(BATCH_ROWS):
            known = stored.posts(batch["key"])
            merged = duplicates.merge(pl.concat([known, batch]))
            fresh.append(merged.join(known, on=known.columns, how="anti", nulls_equal=True))
    # Originals before their retweets, and handles before their mentions, spare rewriting.
    return Records(
        pl.concat(fresh).sort("created_at", "key"),
        records.follows.unique().sort(pl.all()),
        accounts.merge_aliases(records.aliases),
    )


def holds_all(database: Database, keys: pl.Series) -> bool:
    """Whether every one of these posts is stored."""
    with database.transaction() as transaction:
        stored = Stored(transaction, [])
        batches = keys.unique().to_frame().iter_slices(BATCH_ROWS)
        return all(stored.posts(batch["key"]).height == batch.height for batch in batches)


def write(
    database: Database, planned: Records, kept: list[str], report: Callable[[str], None]
) -> None:
    batches = list(_batches(planned))
    for done, batch in enumerate(batches, start=1):
        with database.transaction() as transaction:
            if _write_batch(transaction, batch, kept):
                mark.revise(transaction)
        report(f"batch {done} of {len(batches)}")


def _batches(records: Records) -> Iterator[Records]:
    empty = Records.of(records.posts.clear())
    for part in ("aliases", "posts", "follows"):
        for rows in getattr(records, part).iter_slices(BATCH_ROWS):
            yield replace(empty, **{part: rows})


def _write_batch(transaction: Transaction, new: Records, kept: list[str]) -> bool:
    stored = Stored(transaction, kept)
    old, elsewhere = stored.neighbourhood(new)
    before = tables.build(old, elsewhere)
    after = tables.build(Records.concat([old, new]), elsewhere)
    return difference.write(stored, before, after)
