"""When two hashtags are the same one."""

import polars as pl


def fold(spelling: pl.Expr) -> pl.Expr:
    """A hashtag's name: no case, no accents on Latin letters, and other scripts' marks intact."""
    return (
        spelling.str.normalize("NFKC")
        .str.to_lowercase()
        # Letters that don't come back from a trip through upper case.
        .str.replace_many({"ß": "ss", "ς": "σ", "ı": "i"})  # noqa: RUF001
        .str.normalize("NFD")
        .str.replace_all(r"(\p{Latin})\p{M}+", "$1")
        .str.normalize("NFC")
    )
