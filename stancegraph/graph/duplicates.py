"""Merge the records of one post. The result doesn't depend on their order or their grouping."""

import polars as pl

from stancegraph.core.posts import PARENTS, is_handle
from stancegraph.core.spool import Spool
from stancegraph.errors import InputError

ACCOUNT_FIELDS = ["author", "mentions", *(f"{parent}_user" for parent in PARENTS)]
OPENING = 20
"""Exports cut long texts in different places, so only the openings are compared."""
PLATFORMS_OWN = r"^\d{15,}(?:[1-9]\d\d|\d[1-9]\d|\d\d[1-9])$|://|^tag:"
"""An address, or a long number that is not rounded, can be no row number."""


def merge(posts: Spool) -> Spool:
    """One row per key. Collected records beat embedded ones; then each field takes its fullest."""
    # Keys that merely share a hash go the longer way, and come out unchanged.
    hashes = pl.concat([part["key"].hash() for part in posts.parts(["key"])]).sort()
    repeated = hashes.filter(hashes == hashes.shift()).unique()
    if repeated.is_empty():
        return posts
    merged, copies = posts.cleared(), posts.cleared()
    for part in posts.parts():
        is_copy = part["key"].hash().is_in(repeated.implode())
        merged.add(part.filter(~is_copy))
        copies.add(part.filter(is_copy).unique(maintain_order=True))
    for group in copies.regrouped(lambda part: part["key"]):
        merged.add(merge_rows(group))
    return merged


def merge_rows(posts: pl.DataFrame) -> pl.DataFrame:
    """As `merge`, in memory."""
    posts = posts.unique(maintain_order=True)
    repeated = posts["key"].is_duplicated()
    if not repeated.any():
        return posts
    copies = posts.filter(repeated)
    _refuse_clashes(copies)
    merged = (
        copies.filter(pl.col("collected") == pl.col("collected").max().over("key"))
        .group_by("key", maintain_order=True)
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
            | (
                ~pl.col("id").first().str.contains(PLATFORMS_OWN)
                & says_otherwise
                & (varies(author) | varies(pl.col("created_at")))
            ),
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
