"""Who is left after a study's filters, and what each one took."""

import re
from collections.abc import Iterator

import polars as pl

from stancegraph.core.filters import Filters, Population, Removed
from stancegraph.core.hashtags import fold
from stancegraph.errors import InputError

DAY = 86_400_000
FEWEST_DAYS = 30
"""A rate is taken over at least this long, so that one busy evening makes nobody a bot."""


def choose(authors: pl.DataFrame, filters: Filters) -> tuple[pl.Series, Population]:
    """The keys of the authors that stay.

    An author has a `key`, a `location`, whether it `is_excluded`, the number of `outlets` that it
    follows, the times of its `first` and `last` posts within the dates, and for each of its posts
    how many of the three filters on posts it `passed`.
    """
    passed = pl.col("passed")
    left = authors.with_columns(
        posts=passed.list.len().cast(pl.Int64),
        per_day=(passed.list.len() - passed.list.count_matches(0)) / _days(),
    )
    removed = []
    for name, posts_that_stay in _steps(authors, filters):
        after = left.with_columns(posts=posts_that_stay.fill_null(0)).filter(pl.col("posts") > 0)
        if after.is_empty():
            raise InputError(
                f'Nobody would be left after the filter "{name}", so it was not applied.'
            )
        lost = int(left["posts"].sum()) - int(after["posts"].sum())
        removed.append(Removed(name, lost, left.height - after.height))
        left = after
    return left["key"], Population(int(left["posts"].sum()), left.height, removed)


def _steps(authors: pl.DataFrame, filters: Filters) -> Iterator[tuple[str, pl.Expr]]:
    """Each filter that is on, with how many of an author's posts it keeps."""

    def of_posts(number: int) -> pl.Expr:
        return pl.col("posts") - pl.col("passed").list.count_matches(number)

    def of_authors(stays: pl.Expr) -> pl.Expr:
        return pl.when(stays).then("posts")

    if filters.since or filters.until:
        ends = {"from": filters.since, "up to": filters.until}
        yield (
            " ".join(["posts", *(f"{word} {end}" for word, end in ends.items() if end)]),
            of_posts(0),
        )
    if filters.languages:
        yield f"posts in {' or '.join(filters.languages)}", of_posts(1)
    if not filters.retweets:
        yield "no retweets", of_posts(2)
    if filters.exclude:
        yield (
            f"none of {len(filters.exclude):,} listed accounts",
            of_authors(~pl.col("is_excluded")),
        )
    if filters.locations:
        is_there = pl.any_horizontal(map(_has_words, filters.locations))
        yield f"profile location {' or '.join(filters.locations)}", of_authors(is_there)
    if filters.outlets:
        least, most = filters.min_outlets or 0, filters.max_outlets
        most = len(filters.outlets) if most is None else most
        name = f"follows {least:,} to {most:,} of {len(filters.outlets):,} outlets"
        yield name, of_authors(pl.col("outlets").fill_null(0).is_between(least, most))
    if (rate := filters.max_posts_per_day) is not None:
        if authors["first"].is_null().all():
            raise InputError("The posts have no times, so there are no posts per day to go by.")
        yield f"at most {rate:g} posts a day", of_authors(pl.col("per_day").fill_null(0) <= rate)
    if filters.min_posts is not None:
        yield (
            f"{filters.min_posts:,} or more posts",
            of_authors(pl.col("posts") >= filters.min_posts),
        )


def _days() -> pl.Expr:
    first, last = pl.col("first"), pl.col("last")
    shortest = ((last.max() - first.min()) / DAY).clip(1, FEWEST_DAYS)
    return pl.when(first.is_not_null()).then(pl.max_horizontal((last - first) / DAY, shortest))


def _has_words(place: str) -> pl.Expr:
    """Whole words, so that `York` is not found in `Yorkshire`, in scripts that space them."""
    words = re.findall(r"[^\s,;]+", pl.select(fold(pl.lit(place))).item())
    if not words:
        raise InputError("--location needs the name of a place.")
    edge = r"[^\p{Latin}\p{Cyrillic}\p{Greek}]"
    patterns = (f"(?:^|{edge}){pl.escape_regex(word)}(?:{edge}|$)" for word in words)
    return pl.all_horizontal(fold(pl.col("location")).str.contains(pattern) for pattern in patterns)
