"""Read back the part of the graph that new records touch, as the records that made it."""

from typing import Any

import polars as pl

from stancegraph.core.posts import KEPT, LIST, PARENTS, POSTS, Records, is_handle, named_accounts
from stancegraph.core.profiles import ALIASES
from stancegraph.cypher.runner import Transaction
from stancegraph.graph import accounts, given
from stancegraph.graph.frames import frame

STORED_POST: dict[str, Any] = {
    **{
        name: POSTS[name]
        for name in ("key", "id", "collected", "kind", "text", "created_at", "lang")
    },
    "domains": pl.List(pl.String),
    "given": pl.String,
    "kept": pl.List(pl.String),
}
PROFILE: dict[str, Any] = {"key": pl.String, "given": pl.String}
SPELLINGS: dict[str, Any] = {
    "name": pl.String,
    "spellings": pl.List(pl.String),
    "spelling_counts": pl.List(pl.Int64),
}


class Stored:
    def __init__(self, transaction: Transaction, kept: list[str]) -> None:
        """`kept` lists the study's own post columns."""
        self.transaction, self._kept = transaction, kept
        self.tweet_keys = pl.Series("key", dtype=pl.String)
        """The keys that have been looked up and have a node, if only a stub."""
        self._aliases_asked, self._aliases_read = self.tweet_keys.clear(), ALIASES.to_frame()

    def neighbourhood(self, new: Records) -> tuple[Records, pl.DataFrame]:
        """The stored records whose meaning the new ones can change, and the posts they refer to."""
        moved = self._users_whose_handle_moves(new.aliases)
        posts = self.posts(new.posts["key"])
        dependents = self._keys("dependents", posts=self.tweet_keys.to_list(), users=moved)
        posts = pl.concat([posts, self.posts(without(dependents, posts["key"]))])
        both = pl.concat([posts, new.posts], how="diagonal")
        parents = pl.concat([both[parent] for parent in PARENTS]).drop_nulls()
        elsewhere = self.posts(without(parents, both["key"]))

        follows = given.as_follows(self._keys("follows_of", users=moved))
        follows = pl.concat([follows, self._twins(pl.concat([follows, new.follows]), new.aliases)])
        # A user whom stored records stop naming is deleted, unless it has an alias or a profile.
        named_before = named_accounts(posts, follows)
        profiles = self._profiles(moved, pl.concat([named_before, new.profiles["account"]]), new)
        named_now = pl.concat([named_accounts(new.posts, new.follows), elsewhere["author"]])
        named = [
            named_before,
            _handles(pl.concat([named_now, new.profiles["account"]])),
            profiles["account"],
            new.aliases["account"],
        ]
        aliases = self._aliases(pl.concat(named))
        return Records(posts, follows.unique(), aliases, profiles), elsewhere

    def posts(self, keys: pl.Series) -> pl.DataFrame:
        rows = self._frame("posts", STORED_POST, keys=keys.to_list(), kept=self._kept)
        self.tweet_keys = pl.concat([self.tweet_keys, rows["key"]])
        kept = {KEPT + name: pl.col("kept").list.get(n) for n, name in enumerate(self._kept)}
        return (
            rows.drop_nulls("given")
            .with_columns(
                *given.as_post(pl.col("given")), pl.col("domains").list.join(LIST), **kept
            )
            .select(*POSTS, *kept)
        )

    def spellings(self, names: pl.Series) -> pl.DataFrame:
        rows = self._frame("spellings", SPELLINGS, names=names.to_list())
        return rows.explode("spellings", "spelling_counts")

    def _users_whose_handle_moves(self, new_aliases: pl.DataFrame) -> list[str]:
        handles = new_aliases["handle"]
        aliases = self._aliases(handles)
        before = accounts.resolve(handles, accounts.owners(aliases))
        after = accounts.resolve(handles, accounts.owners(pl.concat([aliases, new_aliases])))
        return before.filter(before != after).unique().to_list()

    def _profiles(self, moved: list[str], named: pl.Series, new: Records) -> pl.DataFrame:
        """Those of the named accounts, and of every user that gains or loses rows by a move."""
        losing = given.as_profiles(self._frame("profiles", PROFILE, users=moved))
        users = self._users_meant(pl.concat([losing["account"], named]).unique(), new.aliases)
        others = without(users, pl.Series(moved, dtype=pl.String)).to_list()
        gaining = given.as_profiles(self._frame("profiles", PROFILE, users=others))
        return pl.concat([losing, gaining])

    def _users_meant(self, keys: pl.Series, new_aliases: pl.DataFrame) -> pl.Series:
        aliases = pl.concat([self._aliases(_handles(keys)), new_aliases])
        return accounts.resolve(keys, accounts.owners(aliases))

    def _twins(self, follows: pl.DataFrame, new_aliases: pl.DataFrame) -> pl.DataFrame:
        """Stored follows that will be the same relationships as these."""
        named = named_accounts(POSTS.to_frame(), follows)
        users = self._users_meant(named, new_aliases)
        pairs = follows.select(pl.all().replace_strict(named, users, return_dtype=pl.String))
        return given.as_follows(self._keys("follows_between", pairs=pairs.unique().rows()))

    def _aliases(self, keys: pl.Series) -> pl.DataFrame:
        """Every alias of the accounts that these keys, and those asked for before, could mean."""
        keys = without(keys, self._aliases_asked)
        rows = self._frame("aliases", ALIASES, keys=keys.to_list())
        self._aliases_asked = pl.concat([self._aliases_asked, keys])
        self._aliases_read = pl.concat([self._aliases_read, rows]).unique()
        return self._aliases_read

    def _frame(self, query: str, schema: Any, **parameters: Any) -> pl.DataFrame:
        return frame(self._collected(query, parameters), schema)

    def _keys(self, query: str, **parameters: Any) -> pl.Series:
        return pl.Series(self._collected(query, parameters), dtype=pl.String)

    def _collected(self, query: str, parameters: dict[str, Any]) -> list[Any]:
        """These queries return one list, which the driver fetches far quicker than many rows."""
        if not any(value for name, value in parameters.items() if name != "kept"):
            return []
        return list(self.transaction.run(f"append/{query}", **parameters)[0][0])


def _handles(keys: pl.Series) -> pl.Series:
    return keys.to_frame("key").filter(is_handle(pl.col("key")))["key"]


def without(keys: pl.Series, others: pl.Series) -> pl.Series:
    return keys.filter(~keys.is_in(others.implode())).unique()
