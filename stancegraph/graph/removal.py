"""Remove users from the graph, leaving what a load without them would have built."""

from collections.abc import Sequence

import polars as pl

from stancegraph.core.posts import LIST, Gathered, Records
from stancegraph.cypher.runner import Database, Transaction
from stancegraph.graph import difference, forgotten, given, mark
from stancegraph.graph.frames import frame
from stancegraph.graph.stored import PROFILE, Stored
from stancegraph.graph.tables import build


def handles(database: Database, users: Sequence[str]) -> list[str]:
    """The keys of those that they have been seen with."""
    return [handle for (handle,) in database.run("forget/handles", users=list(users))]


def remove(
    transaction: Transaction, users: Sequence[str], handles: Sequence[str], kept: list[str]
) -> int:
    """Returns how many collected posts went with them."""
    accounts, stored = sorted({*users, *handles}), Stored(transaction, kept)
    naming = {"accounts": accounts, "handles": forgotten.Unwanted(accounts, []).handles()}
    keys = transaction.run("forget/posts", **naming, list=LIST)[0][0]
    follows = transaction.run("append/follows_of", users=list(users))[0][0]
    touched = Records(
        stored.posts(pl.Series(keys, dtype=pl.String)),
        given.as_follows(pl.Series(follows, dtype=pl.String)),
        profiles=given.as_profiles(frame(transaction.run("forget/profiles", **naming), PROFILE)),
    )
    old, elsewhere = stored.neighbourhood(touched)
    unwanted = forgotten.Unwanted(accounts, forgotten.posts_of(accounts, [old.posts]))
    new = unwanted.removed_from(old)
    difference.write(stored, build(Gathered(old), elsewhere), build(Gathered(new), elsewhere))
    transaction.run("forget/delete", accounts=accounts)
    mark.revise(transaction)
    return old.posts.filter("collected").height - new.posts.filter("collected").height
