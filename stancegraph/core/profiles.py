"""What is known of accounts besides their posts. A later sighting beats an earlier one."""

import polars as pl

ALIASES = pl.Schema(
    {"account": pl.String, "handle": pl.String, "spelling": pl.String, "seen": pl.Int64}
)
"""An account was last seen under a handle at this time. An id that looks like a handle is an
alias of itself, with no spelling."""

PROFILES = pl.Schema(
    {"account": pl.String, "field": pl.String, "value": pl.String, "seen": pl.Int64}
)
"""A row per field, because files give different fields at different times."""

FIELDS: dict[str, pl.DataType] = {
    "name": pl.String(),
    "bio": pl.String(),
    "location": pl.String(),
    "followers_count": pl.Int64(),
    "following_count": pl.Int64(),
    "posts_count": pl.Int64(),
    "listed_count": pl.Int64(),
    "verified": pl.Boolean(),
    "protected": pl.Boolean(),
    "bot": pl.Boolean(),
    "joined_at": pl.Datetime("ms", "UTC"),
}
"""The standard fields. A `value` is text: of a flag 0 or 1, of a time its milliseconds. Any other
field is a column of the user's own."""


def latest_aliases(aliases: pl.DataFrame) -> pl.DataFrame:
    """One row per account and handle."""
    return aliases.sort("seen", "spelling").unique(["account", "handle"], keep="last")


def latest_fields(profiles: pl.DataFrame) -> pl.DataFrame:
    """One row per account and field."""
    return profiles.sort("seen", "value").unique(["account", "field"], keep="last")
