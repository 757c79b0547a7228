"""The tables that every loader yields and that the graph is built from.

Accounts and posts are named by keys: `platform:id`, or `platform@handle` for an account whose id
the file doesn't give. A list is one string, joined by LIST, so that every field merges alike.
"""

from dataclasses import dataclass

import polars as pl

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

ALIASES = pl.Schema(
    {"account": pl.String, "handle": pl.String, "spelling": pl.String, "seen": pl.Int64}
)
"""An account was last seen under a handle at this time. An id that looks like a handle is an
alias of itself, with no spelling."""


@dataclass(frozen=True)
class Records:
    """What some files say, before accounts are resolved."""

    posts: pl.DataFrame
    follows: pl.DataFrame
    aliases: pl.DataFrame

    @staticmethod
    def of(
        posts: pl.DataFrame | None = None,
        follows: pl.DataFrame | None = None,
        aliases: pl.DataFrame | None = None,
    ) -> "Records":
        return Records(
            POSTS.to_frame() if posts is None else posts,
            FOLLOWS.to_frame() if follows is None else follows,
            ALIASES.to_frame() if aliases is None else aliases,
        )

    @staticmethod
    def concat(parts: "list[Records]") -> "Records":
        parts = [Records.of(), *parts]
        return Records(
            pl.concat([part.posts for part in parts], how="diagonal"),
            pl.concat([part.follows for part in parts]),
            pl.concat([part.aliases for part in parts]),
        )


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
