"""Hashtags, mentions and linked sites in a post's text.

The regular expressions have no look-around. So each extraction first blanks out what only looks
like an entity, which also leaves a second pattern that starts with a literal and runs quickly.
"""

import polars as pl

from stancegraph.loaders import cells

# Beside letters, marks and digits: joiners, and the punctuation that Hebrew, Tibetan, Japanese
# and Catalan put inside words. Emoji's variation selectors count as marks but end a word.
_WORD = (
    r"[\p{L}\p{M}\p{Nd}_\u200c\u200d\ua67e\u05be\u05f3\u05f4\uff5e\u301c\u309b\u309c\u30a0\u30fb"
    r"\u3003\u0f0b\u0f0c\u00b7--[\ufe0e\ufe0f\u20e3]]"
)
_URL = r"(?:[hH][tT][tT][pP][sS]?://|www\.)[!-~]+"
TWEET_URL = r"(?:^|[/.])(?:twitter|x)\.com/(\w+|i/web)/status(?:es)?/(\d+)"
"""Gives the author's handle and the id."""
SITE_SIGN = r"://(?:[^t]|t[^.]|t\.[^c]|t\.co[^/])|www\."
"""Any address but one of t.co, which most of Twitter's texts have and which names no site."""
_TWITTER_HANDLE = r"[A-Za-z0-9_]+"
_OTHER_HANDLE = r"[\w.-]*\w(?:@[\w.-]*\w)?"


def prose(text: pl.Expr) -> pl.Expr:
    """The text to look for hashtags and mentions in: no addresses, and plain # and @."""
    addresses = rf"{_URL}|\.[a-z][a-z]+/[!-~]*"
    return _blank(text, r"/|www\.", addresses).str.replace_many({"\uff03": "#", "\uff20": "@"})


def without_cut_end(text: pl.Expr) -> pl.Expr:
    """A retweet's text can stop in the middle of a hashtag or a handle."""
    return _blank(text, "…$", r"[#@]\w*…$")


def hashtags(prose: pl.Expr) -> pl.Expr:
    """Hashtags as spelt, without their #."""
    glued = _blank(prose, rf"(?:{_WORD}|&)#", rf"(?:#{_WORD}*)?(?:{_WORD}|&)(?:#{_WORD}*)+")
    candidates = _blank(glued, "://", rf"#{_WORD}+://")
    return _unmarked(candidates.str.extract_all(rf"#{_WORD}*\p{{L}}{_WORD}*"))


def mentions(prose: pl.Expr, platform: str) -> pl.Expr:
    """Handles, without their @. `RT @name` credits a source and mentions nobody."""
    name = _TWITTER_HANDLE if platform == "twitter" else _OTHER_HANDLE
    credits = prose.str.replace_all(r"(?-u:\b)[Rr][Tt]:? ?@", " ")
    glued = r"[A-Za-z0-9_!#$%&*@]@+"
    if platform == "twitter":
        glued += rf"|@{name}(?:@|://|[\p{{Latin}}\p{{M}}--A-Za-z])"
    else:
        glued = rf"(?:^|\s)[^\s@]*{glued}"
    return _unmarked(_blank(credits, glued, glued).str.extract_all(f"@{name}"))


def retweeted_handle(text: pl.Expr) -> pl.Expr:
    return cells.handle(text.str.extract(rf"^[Rr][Tt] @({_OTHER_HANDLE})(?::|\s|$)"))


def urls(text: pl.Expr) -> pl.Expr:
    return text.str.extract_all(_URL)


def domains(addresses: pl.Expr) -> pl.Expr:
    """The sites of a list of addresses. Twitter's shortener and links to tweets name none."""
    pattern = r"^(?:[a-z]+://)?(?:[^/?#@]*@)?(?:www\.)?([\w-]+(?:\.[\w-]+)+)"
    domain = pl.element().str.to_lowercase().str.extract(pattern)
    is_site = ~domain.is_in(["t.co", "pic.twitter.com", "pic.x.com"])
    sites = addresses.list.eval(
        pl.when(is_site & ~pl.element().str.contains(TWEET_URL)).then(domain)
    )
    return sites.list.unique().list.sort()


def _blank(text: pl.Expr, sign: str, pattern: str) -> pl.Expr:
    """Replace a slow pattern by a space, trying it only on the few texts that have the sign."""
    suspect = pl.when(text.str.contains(sign)).then(text)
    return pl.coalesce(suspect.str.replace_all(pattern, " "), text)


def _unmarked(found: pl.Expr) -> pl.Expr:
    return found.list.eval(cells.name(pl.element().str.slice(1)))
