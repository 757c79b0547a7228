"""Ids, handles, flags and lists, as they turn up in the cells of a table."""

import polars as pl

from stancegraph.core.posts import LIST

LONGEST_NAME = 1000
"""In bytes, of an id, a handle or a hashtag. Neo4j cannot index much longer ones."""
CONTROL = r"[\x00-\x1f]"
NO_VALUE = [
    *["N/A", "n/a", "<NA>", "\\N", "-"],
    *["#N/A", "#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#NUM!"],
]
MISSING = [*NO_VALUE, "NA", "NaN", "nan", "NULL", "null", "None", "NaT"]
"""The further words could also be somebody's handle."""
ROUNDED = r"^(\d([.,]\d+)?[eE]\+(1[1-9]|[2-9]\d)|\d{16,}\.0+)$"
"""An id that has been through a float and lost digits."""
RESPELT = r"^(\d+\.0+|\d(\.\d+)?[eE]\+(0\d|10)|\d{1,3}([,\s]\d{3})+)$"
"""An id that has been formatted as a number, and still has all its digits."""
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
    digits = pl.when(cell.str.contains(RESPELT)).then(cell).str.replace_all(r"[,\s]|\.0+$", "")
    exponential = pl.when(digits.str.contains("+", literal=True)).then(digits)
    whole = exponential.cast(pl.Float64).round().cast(pl.Int64).cast(pl.String)
    return pl.when(usable).then(name(pl.coalesce(whole, digits, cell)))


def is_rounded(cell: pl.Expr) -> pl.Expr:
    return cell.str.contains(ROUNDED)


def name(cell: pl.Expr) -> pl.Expr:
    return pl.when(cell.str.len_bytes().is_between(1, LONGEST_NAME)).then(cell)


def handle(cell: pl.Expr) -> pl.Expr:
    usable = ~cell.is_in(NO_VALUE) & ~cell.str.contains(CONTROL)
    return pl.when(usable).then(name(cell.str.strip_prefix("@")))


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
    return ~spelling.str.contains(r"^[-\d.]+$|:") & ~spelling.str.contains(f"{ROUNDED}|{RESPELT}")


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


def count(cell: pl.Expr) -> pl.Expr:
    grouped = pl.when(cell.str.contains(r"^\d{1,3}([,.'\s]\d{3})+$")).then(cell)
    digits = pl.coalesce(grouped.str.replace_all(r"\D", ""), cell)
    number = digits.cast(pl.Float64, strict=False).cast(pl.Int64, strict=False)
    return pl.when(number >= 0).then(number)


def marked_as_rounded(column: pl.Series) -> pl.Series:
    """Excel can write a rounded id out in full, with zeros after the 15 digits that it keeps."""
    for sample in (column.head(100), column):
        long = sample.filter(sample.str.contains(r"^\d{18,}$"))
        if not long.str.contains(r"^\d{15}0+$").all():
            return column
    return column.str.replace(r"^\d{16,}$", "$0.0") if long.n_unique() >= 3 else column


def id_or_handle_key(platform: str, cell: pl.Expr) -> pl.Expr:
    # An id that looks like a handle is an alias of itself, so this finds it either way.
    return (
        pl.when(could_be_handle(present(cell)))
        .then(handle_key(platform, handle(cell)))
        .otherwise(account_key(platform, cell))
    )


def typed_name(cell: pl.Expr) -> pl.Expr:
    """Of a side or a topic."""
    tidy = cell.str.normalize("NFKC").str.replace_all(r"[\s\p{Cc}]+", " ")
    return present(tidy.str.strip_chars().replace("", None))
