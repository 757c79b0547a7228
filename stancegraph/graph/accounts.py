"""Which user each account key means, given the handles that ids have been seen with."""

import polars as pl

from stancegraph.core.posts import is_handle, name_in


def merge_aliases(aliases: pl.DataFrame) -> pl.DataFrame:
    """One row per account and handle: the latest."""
    return aliases.sort("seen", "spelling").unique(["account", "handle"], keep="last")


def resolve(accounts: pl.Series, aliases: pl.DataFrame) -> pl.DataFrame:
    """Each `account` with its `user`: a handle means the one id seen with it, or else itself."""
    owners = (
        aliases.filter(~is_handle(pl.col("account")))
        .select(account="handle", user="account")
        .unique()
        .unique("account", keep="none")
    )
    return (
        accounts.to_frame("account")
        .unique()
        .join(owners, on="account", how="left")
        .with_columns(user=pl.coalesce("user", "account"))
    )


def describe(keys: pl.Series, aliases: pl.DataFrame) -> pl.DataFrame:
    """Users in key order, each with its id and the handle that it was last seen with."""
    key = pl.col("key")
    latest = (
        aliases.drop_nulls("spelling")
        .sort("seen", "spelling")
        .unique("account", keep="last")
        .select(key="account", username="spelling")
    )
    return (
        keys.unique()
        .to_frame("key")
        .join(latest, on="key", how="left")
        .select(
            key,
            id=pl.when(~is_handle(key)).then(name_in(key)),
            username=pl.coalesce("username", pl.when(is_handle(key)).then(name_in(key))),
        )
        .sort("key")
    )
