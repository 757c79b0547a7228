"""Why one account got its stance."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import click

from stancegraph.commands import options
from stancegraph.commands.output import line, paragraph, show, table
from stancegraph.core.choices import OF_ACCOUNTS

if TYPE_CHECKING:
    from stancegraph.steps.explaining import Explanation, Reason

SHOWN = 12
KINDS = {
    "hashtags": "hashtag",
    "themes": "hashtags like",
    "retweets": "retweets",
    "replies": "answers or quotes",
    "mentions": "mentions",
    "follows": "follows",
    "sites": "links to",
    "words": "word",
    "copies": "shared post",
    "bios": "in the bio",
    "texts": "posts on the topic read as",
    "seeds": "own seeds",
    "start": "what is usual for such accounts",
    "caution": "allowance for exceptions",
}


@click.command()
@click.argument("user")
@options.topic
@options.shared
def explain(user: str, topic: str | None) -> None:
    """Show what moved one account's probabilities. USER is a handle or an id."""
    show(options.study().explain(user, topic=topic), _print_explanations)


def _print_explanations(explanations: list[Explanation]) -> None:
    for found in explanations:
        name = f"@{found.username}" if found.username else str(found.user_id)
        line(f"{name} on {found.topic}: {found.stance}", bold=True)
        chances = ", ".join(
            f"{side} {_chance(chance)}" for side, chance in found.probabilities.items()
        )
        paragraph(
            f"{'Silent' if found.silent else 'Active'}, with "
            f"{found.evidence:,} pieces of evidence: {chances}."
        )
        if any(reason.kind == "known" for reason in found.reasons):
            line("Its side is given in the seeds.")
        elif found.reasons:
            rows = [(_described(reason, name), reason.log_odds) for reason in found.reasons]
            if len(rows) > SHOWN:
                rows[SHOWN:] = [("everything else", sum(log_odds for _, log_odds in rows[SHOWN:]))]
            cells = [
                (
                    text,
                    found.side if log_odds > 0 else found.rival,
                    f"{math.exp(abs(log_odds)):,.2f}",
                )
                for text, log_odds in rows
            ]
            table(cells, ["reason", "favours", "multiplies its odds by"], right=[2])
        line()


def _chance(probability: float) -> str:
    return (
        "over 99%"
        if 0.99 < probability < 1
        else "under 1%"
        if 0 < probability < 0.01
        else f"{probability:.0%}"
    )


def _described(reason: Reason, account: str) -> str:
    if reason.kind in ("start", "caution"):
        return KINDS[reason.kind]
    if reason.name == account and reason.kind in OF_ACCOUNTS:
        return f"who {KINDS[reason.kind]} it"
    return f"{KINDS[reason.kind]} {reason.name[:70]}" if reason.name else f"other {reason.kind}"
