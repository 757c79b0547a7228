"""Take accounts out of records: once when they are forgotten, and again in every later load."""

import hashlib
import secrets
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import polars as pl

from stancegraph.core.posts import LIST, PARENTS, Gathered, Records, is_handle, name_in
from stancegraph.core.posts import named_accounts as named_in
from stancegraph.core.spool import Spool
from stancegraph.graph.history import History

STAND_IN = "[forgotten]"
WORDS = (r"\w+", r"\w[\w.:@-]*\w")
"""Handles and ids on X are the first kind, and those on Bluesky and Mastodon the second."""


@dataclass(frozen=True)
class Unwanted:
    accounts: list[str]
    """Their keys, and those of their handles."""
    posts: list[str]
    """Theirs, and the retweets of those."""

    def removed_from(self, records: Records) -> Records:
        def is_kept(*columns: str) -> pl.Expr:
            return ~pl.any_horizontal(pl.col(columns).is_in(self.accounts).fill_null(False))

        others = pl.col("mentions").str.split(LIST).list.filter(~pl.element().is_in(self.accounts))
        posts = records.posts.filter(~pl.col("key").is_in(self.posts)).with_columns(
            *(pl.when(is_kept(f"{name}_user")).then(f"{name}_user") for name in PARENTS),
            *(pl.when(~pl.col(name).is_in(self.posts)).then(name) for name in PARENTS),
            others.list.join(LIST).replace("", None),
            self._unnamed(pl.col("text")),
        )
        return Records(
            posts,
            records.follows.filter(is_kept("follower", "followee")),
            records.aliases.filter(is_kept("account")),
            records.profiles.filter(is_kept("account")).with_columns(
                self._unnamed(pl.col("value"))
            ),
        )

    def handles(self) -> list[str]:
        key = pl.lit(pl.Series(self.accounts, dtype=pl.String))
        return pl.select(name_in(key).filter(is_handle(key))).to_series().to_list()

    def _unnamed(self, text: pl.Expr) -> pl.Expr:
        """Other people's texts stay, less her handle and the addresses of her posts."""
        if not (handles := "|".join(map(pl.escape_regex, self.handles()))):
            return text
        return text.str.replace_all(rf"(?i)@(?:{handles})\b", f"@{STAND_IN}").str.replace_all(
            rf"(?i)https?://\S*/(?:{handles})/(?:status|post)/\S*", STAND_IN
        )


def posts_of(accounts: Collection[str], parts: Iterable[pl.DataFrame]) -> list[str]:
    """`parts` need only the `key`, `author`, `retweeted` and `retweeted_user` of posts."""
    links = pl.concat(
        part.select(
            "key",
            "retweeted",
            is_hers=pl.any_horizontal(pl.col("author", "retweeted_user").is_in(list(accounts))),
        ).filter(pl.col("is_hers") | pl.col("retweeted").is_not_null())
        for part in parts
    )
    hers = links.filter("is_hers")["key"].implode()
    return links.filter(pl.col("is_hers") | pl.col("retweeted").is_in(hers))["key"].to_list()


@dataclass(frozen=True)
class Forgotten:
    """Salted digests, by which a study knows the accounts again without keeping their names."""

    salt: str = field(default_factory=lambda: secrets.token_hex(16))
    users: list[str] = field(default_factory=list)
    """Of their keys."""
    handles: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    """Of their bare ids and handles, in lower case."""

    @staticmethod
    def of(history: History) -> "Forgotten | None":
        """Each run lists those of the earlier ones too."""
        return Forgotten(**run.settings) if (run := history.last("forget")) else None

    def adding(self, users: Collection[str], handles: Collection[str]) -> "Forgotten":
        keys = pl.lit(pl.Series([*users, *handles], dtype=pl.String))
        words = pl.select(name_in(keys).str.to_lowercase()).to_series()
        old, new = (self.users, self.handles, self.words), (users, handles, words)
        return Forgotten(
            self.salt,
            *(sorted({*had, *map(self._digest, more)}) for had, more in zip(old, new, strict=True)),
        )

    def learning_from(self, records: Gathered) -> "Forgotten":
        """With the id that now comes with a user's only name, and with their new handles."""
        aliases = records.aliases.whole()
        known = self._among(pl.concat([aliases["account"], aliases["handle"]]).unique(), self.users)
        users = aliases.filter(pl.any_horizontal(pl.col("account", "handle").is_in(known)))[
            "account"
        ]
        handles = aliases.filter(pl.col("account").is_in(users.implode()))["handle"]
        return self.adding(users.to_list(), handles.to_list())

    def knows(self, name: str) -> bool:
        """By an id, a handle or a key."""
        bare = {name.removeprefix("@").lower()}
        return bool(self._among(bare, self.words) or self._among([name], self.users))

    def left_out_of(self, records: Gathered, rejected: Spool) -> tuple[Gathered, Spool]:
        accounts = self._accounts(records)
        columns = ["key", "author", "retweeted", "retweeted_user"]
        unwanted = Unwanted(accounts, posts_of(accounts, records.posts.parts(columns)))
        kept = Gathered(unwanted.removed_from(Records(aliases=records.aliases.whole())))
        for name in ("posts", "follows", "profiles"):
            for part in getattr(records, name).parts():
                kept.add(unwanted.removed_from(Records(**{name: part})))
        others = rejected.cleared()
        for part in rejected.parts():
            others.add(self.others_rejected(part))
        return kept, others

    def others_rejected(self, rejected: pl.DataFrame) -> pl.DataFrame:
        """The rejected records that name none of the accounts."""
        text = pl.concat_str(
            "reason", "record", separator=" ", ignore_nulls=True
        ).str.to_lowercase()
        words = rejected.select(pl.concat_list(map(text.str.extract_all, WORDS))).to_series()
        hers = self._among(words.explode().drop_nulls().unique(), self.words)
        return rejected.filter(~words.list.eval(pl.element().is_in(hers)).list.any())

    def _accounts(self, records: Gathered) -> list[str]:
        """The keys under which these records name them."""
        aliases, none = records.aliases.whole(), Records()
        named = [
            *(named_in(part, none.follows) for part in records.posts.parts()),
            *(named_in(none.posts, part) for part in records.follows.parts()),
            *(part["account"].unique() for part in records.profiles.parts(["account"])),
            aliases["account"],
            aliases["handle"],
        ]
        return sorted(self._among(pl.concat(named).unique(), [*self.users, *self.handles]))

    def _among(self, names: Iterable[str], digests: list[str]) -> list[str]:
        known = set(digests)
        return [name for name in names if self._digest(name) in known]

    def _digest(self, name: str) -> str:
        return hashlib.sha256((self.salt + name).encode()).hexdigest()
