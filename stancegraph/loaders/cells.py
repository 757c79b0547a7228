"""Ids, handles, flags and lists, as they turn up in the cells of a table."""

import polars as pl

from stancegraph.core.posts import LIST

LONGEST_NAME = 1000
"""In bytes, of an id, a handle or a hashtag. Neo4j cannot index much longer ones."""
CONTROL = r"[\x00-\x1f]"
MISSING = ["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "<NA>", "NaT", "\\N"]
ROUNDED = r"^(\d([.,]\d+)?[eE]\+\d\d|\d{16,}\.0+)$"
"""An id that has been through a float and lost digits."""
YES = ["true", "t", "yes", "y", "1", "1.0", "wahr", "vrai", "verdadero", "verdadeiro", "vero"]
NO = ["false", "f", "no", "n", "0", "0.0", "falsch", "faux", "falso"]


def filled(cell: pl.Expr) -> pl.Expr:
    return pl.when(cell != "").then(cell)


def present(cell: pl.Expr) -> pl.Expr:
    """Null for the ways in which R, pandas, Excel and databases write an empty cell."""
    return pl.when(~cell.is_in(MISSING)).then(cell)


def identifier(cell: pl.Expr) -> pl.Expr:
    """The id as given, or null where it is missing or beyond repair."""
    usable = ~cell.is_in(MISSING) & ~is_rounded(cell) & ~cell.str.contains(CONTROL)
    return pl.when(usable).then(name(cell.str.replace(r"^(\d+)\.0+$", "$1")))


def is_rounded(cell: pl.Expr) -> pl.Expr:
    return cell.str.contains(ROUNDED)


def name(cell: pl.Expr) -> pl.Expr:
    return pl.when(cell.str.len_bytes().is_between(1, LONGEST_NAME)).then(cell)


def handle(cell: pl.Expr) -> pl.Expr:
    return pl.when(~cell.str.contains(CONTROL)).then(name(cell.str.strip_prefix("@")))


def handle_key(platform: str, spelling: pl.Expr) -> pl.Expr:
    return f"{platform}@" + spelling.str.normalize("NFC").str.to_lowercase()


def account_key(platform: str, cell: pl.Expr) -> pl.Expr:
    """The key for a cell that holds an id, or a handle with its @."""
    return (
        pl.when(cell.str.starts_with("@"))
        .then(handle_key(platform, handle(cell)))
        .otherwise(f"{platform}:" + identifier(cell))
    )


def could_be_handle(spelling: pl.Expr) -> pl.Expr:
    return ~spelling.str.contains(r"^[-\d.]+$|:") & ~is_rounded(spelling)


def flag(cell: pl.Expr) -> pl.Expr:
    meanings = dict.fromkeys(YES, True) | dict.fromkeys(NO, False)
    return cell.str.to_lowercase().replace_strict(meanings, default=None, return_dtype=pl.Boolean)


def items(cell: pl.Expr) -> pl.Expr:
    """The items of a list, however it is punctuated: `a b`, `a|b`, `['a', 'b']`, `c("a", "b")`."""
    inner = present(cell).str.replace(r"^(c\(|list\(|character\(0\))", "")
    return inner.str.extract_all(r"""[^\s\x00-\x1f,;|\[\](){}'"，、]+""")  # noqa: RUF001


def joined(values: pl.Expr) -> pl.Expr:
    """A list as the post table holds it, null if empty."""
    return filled(values.list.join(LIST))
