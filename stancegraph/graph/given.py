"""What a record said, kept beside what was made of it.

Later files can change what an earlier record means: a handle gets its id, or a retweet's original
turns up. The `given` property holds the record's own references, so that it can be read again.
"""

import polars as pl

from stancegraph.core.posts import FOLLOWS, LIST

POST_FIELDS = [
    "author",
    "tags",
    "mentions",
    "retweeted",
    "retweeted_user",
    "replied_to",
    "replied_to_user",
    "quoted",
    "quoted_user",
]
"""Stored studies depend on this order. A new field goes last."""


def of_post() -> pl.Expr:
    return pl.concat_str(pl.col(POST_FIELDS).fill_null(""), separator="\t").str.strip_chars_end(
        "\t"
    )


def as_post(given: pl.Expr) -> list[pl.Expr]:
    fields = given.str.split_exact("\t", len(POST_FIELDS) - 1)
    return [
        fields.struct[position].replace("", None).alias(name)
        for position, name in enumerate(POST_FIELDS)
    ]


def of_follow(follower: str, followee: str) -> pl.Expr:
    return pl.concat_str(follower, followee, separator="\t")


def as_follows(given: pl.Series) -> pl.DataFrame:
    """Several rows can become one relationship, so each `given` is a list of pairs."""
    pairs = given.str.split(LIST).explode().drop_nulls().str.split_exact("\t", 1)
    return pairs.struct.rename_fields(FOLLOWS.names()).struct.unnest()


def of_profiles(profiles: pl.DataFrame) -> pl.DataFrame:
    """Per user's `key`, a list of its profile rows. An account that is the key is left out."""
    account = pl.when(pl.col("account") != pl.col("key")).then("account").otherwise(pl.lit(""))
    rows = profiles.select(
        "key", given=pl.concat_str(account, "field", "seen", "value", separator="\t")
    )
    return rows.group_by("key").agg(pl.col("given").sort().str.join(LIST))


def as_profiles(users: pl.DataFrame) -> pl.DataFrame:
    """From rows of `key` and `given`."""
    rows = users.with_columns(pl.col("given").str.split(LIST)).explode("given").drop_nulls()
    account, field, seen, value = (pl.col("given").str.splitn("\t", 4).struct[n] for n in range(4))
    return rows.select(
        account=pl.coalesce(account.replace("", None), "key"),
        field=field,
        value=value,
        seen=seen.cast(pl.Int64),
    )
