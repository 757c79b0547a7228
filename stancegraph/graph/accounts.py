"""Which user each account key means, and what that user's node says of it."""

import polars as pl

from stancegraph.core.posts import is_handle, name_in
from stancegraph.core.profiles import FIELDS, latest_fields
from stancegraph.graph import given


def owners(aliases: pl.DataFrame) -> pl.DataFrame:
    """Each handle, as `account`, that has been seen with exactly one id, its `user`."""
    return (
        aliases.filter(~is_handle(pl.col("account")))
        .select(account="handle", user="account")
        .unique()
        .unique("account", keep="none")
    )


def resolve(accounts: pl.Series, owners: pl.DataFrame) -> pl.Series:
    """The user that each key means: a handle's owner, or else the key itself."""
    joined = accounts.to_frame("account").join(owners, "account", "left", maintain_order="left")
    return joined["user"].fill_null(accounts)


def describe(keys: pl.Series, aliases: pl.DataFrame) -> pl.DataFrame:
    """Each user with its id and the handle that it was last seen with."""
    key = pl.col("key")
    latest = (
        aliases.drop_nulls("spelling")
        .sort("seen", "spelling")
        .unique("account", keep="last")
        .select(key="account", username="spelling")
    )
    return (
        keys.to_frame("key")
        .join(latest, on="key", how="left", maintain_order="left")
        .select(
            key,
            id=pl.when(~is_handle(key)).then(name_in(key)),
            username=pl.coalesce("username", pl.when(is_handle(key)).then(name_in(key))),
        )
    )


def with_profiles(
    users: pl.DataFrame, profiles: pl.DataFrame, owners: pl.DataFrame
) -> pl.DataFrame:
    """Add a column for each field that some user has, and `given`."""
    if profiles.is_empty():
        return users
    profiles = latest_fields(profiles)
    profiles = profiles.with_columns(key=resolve(profiles["account"], owners))
    values = latest_fields(profiles.with_columns(account="key")).pivot(
        "field", index="key", values="value", sort_columns=True
    )
    typed = values.with_columns(
        pl.col(name).cast(pl.Int64).cast(kind)
        for name, kind in FIELDS.items()
        if name in values and kind != pl.String
    )
    for more in (typed, given.of_profiles(profiles)):
        users = users.join(more, on="key", how="left", maintain_order="left")
    return users
