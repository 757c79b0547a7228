"""The tables that every loader yields and that the graph is built from.

Accounts and posts are named by keys: `platform:id`, or `platform@handle` for an account whose id
the file doesn't give. A list is one string, joined by LIST, so that every field merges alike.
"""

from dataclasses import dataclass, field

import polars as pl

from stancegraph.core.profiles import ALIASES, PROFILES, latest_aliases
from stancegraph.core.spool import Spool, Tally

LIST = "\x1f"

POSTS = pl.Schema(
    {
        "key": pl.String,
        "id": pl.String,
        "collected": pl.Boolean,  # False for a post that a file holds only as context
        "kind": pl.String,  # retweet, else reply, else quote, else post
        "text": pl.String,
        "created_at": pl.Int64,  # milliseconds since 1970, UTC
        "lang": pl.String,
        "domains": pl.String,
        "author": pl.String,
        "retweeted": pl.String,
        "quoted": pl.String,
        "replied_to": pl.String,
        "retweeted_user": pl.String,
        "quoted_user": pl.String,
        "replied_to_user": pl.String,
        "mentions": pl.String,
        "tags": pl.String,  # as spelt, without the #
    }
)
"""Columns of the user's own follow these, as strings, with KEPT before their names."""
KEPT = "kept:"

PARENTS = {"retweeted": "RETWEETS", "quoted": "QUOTES", "replied_to": "REPLIES_TO"}
"""The columns that name another post, and the relationship that each becomes."""

FOLLOWS = pl.Schema({"follower": pl.String, "followee": pl.String})


@dataclass(frozen=True)
class Records:
    """What some rows say, before accounts are resolved."""

    posts: pl.DataFrame = field(default_factory=POSTS.to_frame)
    follows: pl.DataFrame = field(default_factory=FOLLOWS.to_frame)
    aliases: pl.DataFrame = field(default_factory=ALIASES.to_frame)
    profiles: pl.DataFrame = field(default_factory=PROFILES.to_frame)


class Gathered:
    """Any number of records. All are spooled but the aliases, which every step looks up."""

    def __init__(self, *parts: Records) -> None:
        self.posts, self.follows = Spool(POSTS.to_frame()), Spool(FOLLOWS.to_frame())
        self.aliases = Tally(ALIASES.to_frame(), latest_aliases)
        self.profiles = Spool(PROFILES.to_frame())
        for part in parts:
            self.add(part)

    def add(self, records: Records) -> None:
        for name, rows in vars(records).items():
            getattr(self, name).add(rows)


def named_accounts(posts: pl.DataFrame, follows: pl.DataFrame) -> pl.Series:
    """Every account key that these rows mention in any role, once."""
    columns = [
        posts["author"],
        *(posts[f"{parent}_user"] for parent in PARENTS),
        posts["mentions"].drop_nulls().str.split(LIST).explode(),
        *follows.get_columns(),
    ]
    return (
        pl.concat([column.unique().rename("account") for column in columns]).unique().drop_nulls()
    )


def is_handle(key: pl.Expr) -> pl.Expr:
    return key.str.contains("^[^:]*@")


def name_in(key: pl.Expr) -> pl.Expr:
    """The id or handle, without the platform."""
    return key.str.replace("^[^:@]*.", "")
