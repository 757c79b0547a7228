"""Merge the records of one post. The result doesn't depend on their order or their grouping."""

import polars as pl

from stancegraph.core.posts import PARENTS, is_handle
from stancegraph.errors import InputError

ACCOUNT_FIELDS = ["author", "mentions", *(f"{parent}_user" for parent in PARENTS)]
OPENING = 20
"""Exports cut long texts in different places, so only the openings are compared."""


def merge(posts: pl.DataFrame) -> pl.DataFrame:
    """One row per key. Collected records beat embedded ones; then each field takes its fullest."""
    repeated = posts["key"].is_duplicated()
    if not repeated.any():
        return posts
    copies = posts.filter(repeated)
    _refuse_clashes(copies)
    merged = (
        copies.filter(pl.col("collected") == pl.col("collected").max().over("key"))
        .group_by("key")
        .agg(_fullest(name, kind) for name, kind in posts.schema.items() if name != "key")
    )
    return pl.concat([posts.filter(~repeated), merged.select(posts.columns)])


def _fullest(name: str, kind: pl.DataType) -> pl.Expr:
    field = pl.col(name)
    if kind != pl.String:
        return field.max()
    # For `kind`, this order is also the order of precedence.
    preference = [field.str.len_bytes(), field]
    if name in ACCOUNT_FIELDS:
        preference.insert(0, ~is_handle(field))
    return field.sort_by(preference, nulls_last=False).last()


def _refuse_clashes(copies: pl.DataFrame) -> None:
    """Row numbers or rounded ids in the id column would merge different posts."""

    def varies(field: pl.Expr) -> pl.Expr:
        return field.drop_nulls().n_unique() > 1

    author, text = pl.col("author"), pl.col("text")
    says_otherwise = varies(text.str.head(OPENING)) | (
        text.is_null().all() & varies(pl.col("tags"))
    )
    clashes = (
        copies.group_by("key")
        .agg(
            pl.col("id").first(),
            clash=varies(author.filter(~is_handle(author)))
            | (says_otherwise & (varies(author) | varies(pl.col("created_at")))),
        )
        .filter("clash")
    )
    if clashes.height:
        raise InputError(
            f"Different posts have the same id, such as {clashes['id'].min()!r}, so nothing was "
            "loaded. If the id column holds row numbers, or a spreadsheet has rounded it, ignore "
            "it with --column id= . If the files are from different platforms, load each with "
            "its --platform."
        )
