"""Finding and checking seeds."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING, Any

import click

from stancegraph.commands import options
from stancegraph.commands.output import line, paragraph, percent, show, table

if TYPE_CHECKING:
    from stancegraph.steps.seeding import Review, Suggestion

EXAMPLE_LENGTH = 160
_seeds = click.option("--seeds", type=options.PATH, metavar="FILE", help="[default: the study's]")


@click.group()
def seeds() -> None:
    """Find seeds, and check them."""


@seeds.command()
@_seeds
@options.topic
@click.option("--divides", is_flag=True, help="Show the main divides even if there are seeds.")
@click.option("--count", default=8, show_default=True, help="Hashtags for each side.")
@click.option("--examples", default=2, show_default=True, help="Posts for each hashtag.")
@options.table_file
@options.shared
def suggest(**choices: Any) -> None:
    """Propose more hashtags for each side, or with no seeds the collection's main divides."""
    show(options.study().suggest_seeds(**choices), _print_suggestions)


@seeds.command()
@_seeds
@options.topic
@options.shared
def check(**choices: Any) -> None:
    """Find hijacked, contradictory and missing seeds, and show what the seeds cover."""
    show(options.study().check_seeds(**choices), _print_reviews)


def print_hashtag(one: Suggestion, details: str, examples: bool = True) -> None:
    line(f"  #{one.hashtag}  ({one.accounts:,} accounts{details})")
    for text in (" ".join(text.split()) for text in one.examples if examples):
        line(f"      {text[:EXAMPLE_LENGTH]}{'…' * (len(text) > EXAMPLE_LENGTH)}", dim=True)


def _print_suggestions(suggestions: list[Suggestion]) -> None:
    for (topic, side), group in groupby(suggestions, key=lambda one: (one.topic, one.side)):
        line(f"{topic}: {side or 'on the topic, but of no side'}", bold=True)
        for one in group:
            silent = "" if one.silent is None else f", {one.silent:,} now silent"
            purity = "" if one.purity is None else f", {one.purity:.0%} on one side"
            print_hashtag(one, purity + silent)
        line()
    if not suggestions:
        paragraph("No hashtag that five accounts used stands out.")
    elif suggestions[0].silent is None:
        paragraph(
            "A divide is a split in who uses what, and may be one of language or interest. Where "
            "one is your debate, list the hashtags that state a position as seeds."
        )
    else:
        paragraph(
            "These go with each side's accounts. List only those whose meaning states its "
            "position, and leave the side empty for others that are on the topic."
        )


def _print_reviews(reviews: list[Review]) -> None:
    for review in reviews:
        line(f"Topic: {review.topic}", bold=True)
        rows = [
            (
                f"#{seed.hashtag}",
                seed.side,
                f"{seed.accounts:,}",
                percent(seed.purity),
                percent(seed.overlap),
                seed.verdict,
            )
            for seed in review.seeds
        ]
        if rows:
            table(
                rows,
                ["seed", "side", "accounts", "on that side", "use rival seeds", "verdict"],
                right=[2, 3, 4],
            )
            line()
        silent = review.authors - review.active
        sides = ", ".join(f"{count:,} {side}" for side, count in review.by_side.items())
        paragraph(
            f"{review.active:,} of {review.authors:,} authors are active "
            f"({review.active / review.authors:.0%}). Accounts with a seed: {sides}. Of the "
            f"{silent:,} silent authors, {review.silent_with_evidence:,} have evidence."
        )
        for advice in filter(None, [review.unanswered, *review.advice]):
            paragraph(advice)
        if review.unlisted:
            line()
            paragraph(
                f"{review.less_than_silent:,} silent authors used unlisted hashtags that seem to "
                "be on the topic. List those that are, with or without a side:"
            )
            unlisted = [
                (f"#{one.hashtag}", one.side, f"{one.accounts:,}", f"{one.silent:,}")
                for one in review.unlisted
            ]
            table(unlisted, ["hashtag", "goes with", "accounts", "silent"], right=[2, 3])
        line()
