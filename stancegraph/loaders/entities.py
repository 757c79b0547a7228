"""Hashtags, mentions and linked sites in a post's text."""

import polars as pl

from stancegraph.loaders import cells

# Beside letters, marks and digits: joiners, and the punctuation that Hebrew, Tibetan, Japanese
# and Catalan put inside words. Emoji's variation selectors count as marks but end a word.
_WORD = (
    r"[\p{L}\p{M}\p{Nd}_\u200c\u200d\ua67e\u05be\u05f3\u05f4\uff5e\u301c\u309b\u309c\u30a0\u30fb"
    r"\u3003\u0f0b\u0f0c\u00b7--[\ufe0e\ufe0f\u20e3]]"
)
_HASH, _AT = r"[#\uff03]", r"[@\uff20]"
_URL = r"(?i:https?://|\bwww\.)[!-~]+"
_TWITTER_HANDLE = r"[A-Za-z0-9_]+"
_OTHER_HANDLE = r"[\w.-]*\w(?:@[\w.-]*\w)?"


def retweeted_handle(text: pl.Expr) -> pl.Expr:
    return cells.handle(text.str.extract(rf"^(?i:RT) {_AT}({_OTHER_HANDLE})(?::|\s|$)"))


def hashtags(text: pl.Expr) -> pl.Expr:
    """Hashtags as spelt, without their #."""
    # With no look-around, a match takes in what would disqualify it, and is then filtered out.
    candidates = text.str.extract_all(
        rf"{_URL}|(?:{_WORD}|&)?{_HASH}{_WORD}+(?:(?:{_HASH}{_WORD}*)+|://)?"
    )
    tag = pl.element().str.extract(rf"^{_HASH}({_WORD}+)$")
    return candidates.list.eval(pl.when(tag.str.contains(r"\p{L}") & cells.is_name(tag)).then(tag))


def without_cut_end(text: pl.Expr) -> pl.Expr:
    """A retweet's text can stop in the middle of a hashtag or a handle."""
    return text.str.replace(r"[#@]\w*…$", "")


def mentions(text: pl.Expr, platform: str) -> pl.Expr:
    """Handles, without their @. `RT @name` credits a source and mentions nobody."""
    name = _TWITTER_HANDLE if platform == "twitter" else _OTHER_HANDLE
    candidates = text.str.extract_all(
        rf"{_URL}|(?:(?i:\bRT):? ?|[A-Za-z0-9_!#$%&*@])?{_AT}{name}"
        rf"(?:{_AT}|://|[\p{{Latin}}\p{{M}}])?"
    )
    handle = pl.element().str.extract(rf"^{_AT}({name})$")
    return candidates.list.eval(pl.when(cells.is_name(handle)).then(handle))


def urls(text: pl.Expr) -> pl.Expr:
    return text.str.extract_all(_URL)


def domains(addresses: pl.Expr) -> pl.Expr:
    """The sites of a list of addresses. Twitter's own shortener names none."""
    pattern = r"^(?:[a-z]+://)?(?:[^/?#@]*@)?(?:www\.)?([\w-]+(?:\.[\w-]+)+)"
    domain = pl.element().str.to_lowercase().str.extract(pattern)
    return addresses.list.eval(pl.when(domain != "t.co").then(domain))
