"""Read back the part of the graph that new records touch, as the records that made it."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from stancegraph.core.posts import KEPT, LIST, PARENTS, POSTS, Records, named_accounts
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


@dataclass(frozen=True)
class Stored:
    transaction: Transaction
    kept: list[str]
    """The study's own post columns."""

    def neighbourhood(self, new: Records) -> tuple[Records, pl.DataFrame]:
        """The stored records whose meaning the new ones can change, and the posts they refer to."""
        moved = self._users_whose_handle_moves(new.aliases)
        dependents = self._keys("dependents", posts=new.posts["key"].to_list(), users=moved)
        posts = self.posts(pl.concat([new.posts["key"], dependents]).unique())
        both = pl.concat([posts, new.posts], how="diagonal")
        parents = pl.concat([both[parent] for parent in PARENTS]).drop_nulls()
        elsewhere = self.posts(_without(parents, both["key"]))

        follows = given.as_follows(self._keys("follows_of", users=moved))
        follows = pl.concat([follows, self._twins(pl.concat([follows, new.follows]), new.aliases)])
        profiles = self._profiles(moved, new)
        named = [
            profiles["account"],
            new.profiles["account"],
            named_accounts(both, pl.concat([follows, new.follows])),
            elsewhere["author"],
            new.aliases["account"],
            new.aliases["handle"],
        ]
        aliases = self._aliases(pl.concat(named))
        return Records(posts, follows.unique(), aliases, profiles), elsewhere

    def posts(self, keys: pl.Series) -> pl.DataFrame:
        rows = self._frame("posts", STORED_POST, keys=keys.to_list(), kept=self.kept)
        kept = {KEPT + name: pl.col("kept").list.get(n) for n, name in enumerate(self.kept)}
        return rows.with_columns(
            *given.as_post(pl.col("given")), pl.col("domains").list.join(LIST), **kept
        ).select(*POSTS, *kept)

    def spellings(self, names: pl.Series) -> pl.DataFrame:
        rows = self._frame("spellings", SPELLINGS, names=names.to_list())
        return rows.explode("spellings", "spelling_counts")

    def _users_whose_handle_moves(self, new_aliases: pl.DataFrame) -> list[str]:
        handles = new_aliases["handle"]
        aliases = self._aliases(handles)
        before = accounts.resolve(handles, accounts.owners(aliases))
        after = accounts.resolve(handles, accounts.owners(pl.concat([aliases, new_aliases])))
        return before.filter(before != after).unique().to_list()

    def _profiles(self, moved: list[str], new: Records) -> pl.DataFrame:
        """Those of every user that gains or loses a profile's rows."""
        losing = given.as_profiles(self._frame("profiles", PROFILE, users=moved))
        named = pl.concat([losing["account"], new.profiles["account"]]).unique()
        gaining = self._users_meant(named, new.aliases)
        others = _without(gaining, pl.Series(moved, dtype=pl.String)).to_list()
        return pl.concat(
            [losing, given.as_profiles(self._frame("profiles", PROFILE, users=others))]
        )

    def _users_meant(self, keys: pl.Series, new_aliases: pl.DataFrame) -> pl.Series:
        aliases = pl.concat([self._aliases(keys.filter(keys.str.contains("@"))), new_aliases])
        return accounts.resolve(keys, accounts.owners(aliases))

    def _twins(self, follows: pl.DataFrame, new_aliases: pl.DataFrame) -> pl.DataFrame:
        """Stored follows that will be the same relationships as these."""
        named = named_accounts(POSTS.to_frame(), follows)
        users = self._users_meant(named, new_aliases)
        pairs = follows.select(pl.all().replace_strict(named, users, return_dtype=pl.String))
        return given.as_follows(self._keys("follows_between", pairs=pairs.unique().rows()))

    def _aliases(self, keys: pl.Series) -> pl.DataFrame:
        return self._frame("aliases", ALIASES, keys=keys.unique().to_list())

    def _frame(self, query: str, schema: Any, **parameters: Any) -> pl.DataFrame:
        return frame(self._collected(query, parameters), schema)

    def _keys(self, query: str, **parameters: Any) -> pl.Series:
        return pl.Series(self._collected(query, parameters), dtype=pl.String)

    def _collected(self, query: str, parameters: dict[str, Any]) -> list[Any]:
        """These queries return one list, which the driver fetches far quicker than many rows."""
        return list(self.transaction.run(f"append/{query}", **parameters)[0][0])


def _without(keys: pl.Series, others: pl.Series) -> pl.Series:
    return keys.filter(~keys.is_in(others.implode())).unique()
