"""Choose a topic's posts, and put their texts in the form that models read."""

import re
from collections.abc import Sequence

import polars as pl

from stancegraph.core.escapes import ESCAPES
from stancegraph.core.hashtags import fold
from stancegraph.errors import InputError

SPACED = r"\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}\p{Devanagari}\p{N}"
"""Scripts that put spaces between words. In others, a keyword matches anywhere."""
LINK = r"(?i)(?:https?://|www\.)\S+"
HASHTAG = r"[#\uff03][\p{L}\p{M}\p{N}_\u200c\u200d]+"


def is_on_topic(keywords: Sequence[str], hashtags: Sequence[str]) -> pl.Expr:
    """Of posts with `text` and `hashtags`. With no keywords, all are."""
    if not keywords:
        return pl.lit(True)
    text = fold(pl.col("text").str.replace_all(LINK, " "))
    has_keyword = text.str.contains(f"(?:^|[^{SPACED}])(?:{'|'.join(map(_pattern, keywords))})")
    is_listed = pl.element().is_in(list(hashtags))
    return has_keyword.fill_null(False) | pl.col("hashtags").list.eval(is_listed).list.any()


def plain(text: pl.Expr) -> pl.Expr:
    """Without links, the mark of a retweet, or runs of spaces."""
    bare = text.str.replace(r"^RT @\S+:", "").str.replace_all(LINK, " ").str.replace_many(ESCAPES)
    return bare.str.replace_all(r"\s+", " ").str.strip_chars()


def masked(text: pl.Expr) -> pl.Expr:
    """Hashtags leave no mark, or having one would tell the labelled posts from the rest."""
    return plain(text.str.replace_all(LINK, " ").str.replace_all(HASHTAG, " "))


def hashtags_in(text: pl.Expr) -> pl.Expr:
    return text.str.extract_all(HASHTAG).list.eval(fold(pl.element().str.slice(1))).list.unique()


def _pattern(keyword: str) -> str:
    """A whole word or phrase. `*` stands for any further letters."""
    words = pl.select(fold(pl.lit(keyword))).item().split()
    if not re.search(r"[^\s*#]", keyword):
        raise InputError(f"The keyword {keyword!r} has no letters.")
    parts = (r"\w*".join(map(pl.escape_regex, word.split("*"))) for word in words)
    return r"\s+".join(parts) + f"(?:[^{SPACED}]|$)"
